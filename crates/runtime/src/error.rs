//! CUDA's error codes, with the numbers, names and descriptions that programs know.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Mutex;

pub type Result<T = ()> = std::result::Result<T, Error>;

macro_rules! errors {
    ($($name:ident = $code:literal, $description:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Error {
            $($name = $code,)*
        }

        /// The name and the description of a `cudaError_t`.
        pub fn describe(code: u32) -> Option<(&'static CStr, &'static CStr)> {
            match code {
                0 => Some((c"cudaSuccess", c"no error")),
                $($code => Some((c_string(concat!("cudaError", stringify!($name), "\0")), $description)),)*
                _ => None,
            }
        }
    };
}

errors! {
    InvalidValue = 1, c"invalid argument";
    MemoryAllocation = 2, c"out of memory";
    InitializationError = 3, c"initialization error";
    CudartUnloading = 4, c"driver shutting down";
    InvalidConfiguration = 9, c"invalid configuration argument";
    InvalidPitchValue = 12, c"invalid pitch argument";
    InvalidSymbol = 13, c"invalid device symbol";
    InvalidHostPointer = 16, c"invalid host pointer";
    InvalidDevicePointer = 17, c"invalid device pointer";
    InvalidTexture = 18, c"invalid texture reference";
    InvalidChannelDescriptor = 20, c"invalid channel descriptor";
    InvalidMemcpyDirection = 21, c"invalid copy direction for memcpy";
    NotYetImplemented = 31, c"feature not yet implemented";
    InsufficientDriver = 35, c"CUDA driver version is insufficient for CUDA runtime version";
    DevicesUnavailable = 46, c"CUDA-capable device(s) is/are busy or unavailable";
    MissingConfiguration = 52, c"__global__ function call is not configured";
    InvalidDeviceFunction = 98, c"invalid device function";
    NoDevice = 100, c"no CUDA-capable device is detected";
    InvalidDevice = 101, c"invalid device ordinal";
    StartupFailure = 127, c"the runtime failed to start";
    InvalidKernelImage = 200, c"device kernel image is invalid";
    DeviceUninitialized = 201, c"invalid device context";
    NoKernelImageForDevice = 209, c"no kernel image is available for execution on the device";
    ECCUncorrectable = 214, c"uncorrectable ECC error encountered";
    UnsupportedLimit = 215, c"limit is not supported on this architecture";
    DeviceAlreadyInUse = 216, c"exclusive-thread device already in use by a different thread";
    PeerAccessUnsupported = 217, c"peer access is not supported between these two devices";
    InvalidPtx = 218, c"a PTX JIT compilation failed";
    OperatingSystem = 304, c"OS call failed or operation not supported on this OS";
    InvalidResourceHandle = 400, c"invalid resource handle";
    IllegalState = 401, c"the operation cannot be performed in the present state";
    SymbolNotFound = 500, c"named symbol not found";
    NotReady = 600, c"device not ready";
    IllegalAddress = 700, c"an illegal memory access was encountered";
    LaunchOutOfResources = 701, c"too many resources requested for launch";
    LaunchTimeout = 702, c"the launch timed out and was terminated";
    PeerAccessAlreadyEnabled = 704, c"peer access is already enabled";
    PeerAccessNotEnabled = 705, c"peer access has not been enabled";
    SetOnActiveProcess = 708, c"cannot set while device is active in this process";
    ContextIsDestroyed = 709, c"context is destroyed";
    Assert = 710, c"device-side assert triggered";
    HostMemoryAlreadyRegistered = 712, c"part or all of the requested memory range is already mapped";
    HostMemoryNotRegistered = 713, c"pointer does not correspond to a registered memory region";
    IllegalInstruction = 715, c"an illegal instruction was encountered";
    MisalignedAddress = 716, c"misaligned address";
    LaunchFailure = 719, c"unspecified launch failure";
    CooperativeLaunchTooLarge = 720, c"too many blocks in cooperative launch";
    NotPermitted = 800, c"operation not permitted";
    NotSupported = 801, c"operation not supported";
    Timeout = 909, c"wait operation timed out";
    Unknown = 999, c"unknown error";
}

fn c_string(terminated: &'static str) -> &'static CStr {
    CStr::from_bytes_until_nul(terminated.as_bytes()).unwrap_or_default()
}

impl Error {
    /// Also says why on stderr, since most programs never look at a code.
    #[must_use]
    pub fn because(self, reason: impl Display) -> Error {
        warn(reason);
        self
    }

    pub fn unless(self, condition: bool) -> Result {
        if condition { Ok(()) } else { Err(self) }
    }
}

/// Prints each message once, so that a failing launch in a loop does not flood the terminal.
pub fn warn(message: impl Display) {
    static PRINTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let line = format!("kernc: {message}\n");
    if PRINTED.lock().unwrap().insert(line.clone()) {
        // A closed stderr is no reason to stop the program.
        let _ = io::stderr().write_all(line.as_bytes());
    }
}
