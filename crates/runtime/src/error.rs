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

        impl Error {
            pub fn from_code(code: u32) -> Error {
                match code {
                    $($code => Error::$name,)*
                    _ => Error::Unknown,
                }
            }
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
    ProfilerDisabled = 5, c"profiler disabled while using external profiling tool";
    ProfilerNotInitialized = 6, c"profiler not initialized";
    ProfilerAlreadyStarted = 7, c"profiler already started";
    ProfilerAlreadyStopped = 8, c"profiler already stopped";
    InvalidConfiguration = 9, c"invalid configuration argument";
    InvalidPitchValue = 12, c"invalid pitch argument";
    InvalidSymbol = 13, c"invalid device symbol";
    InvalidHostPointer = 16, c"invalid host pointer";
    InvalidDevicePointer = 17, c"invalid device pointer";
    InvalidTexture = 18, c"invalid texture reference";
    InvalidTextureBinding = 19, c"texture is not bound to a pointer";
    InvalidChannelDescriptor = 20, c"invalid channel descriptor";
    InvalidMemcpyDirection = 21, c"invalid copy direction for memcpy";
    AddressOfConstant = 22, c"invalid address of constant";
    TextureFetchFailed = 23, c"fetch from texture failed";
    TextureNotBound = 24, c"cannot fetch from a texture that is not bound";
    SynchronizationError = 25, c"incorrect use of __syncthreads()";
    InvalidFilterSetting = 26, c"linear filtering not supported for non-float type";
    InvalidNormSetting = 27, c"read as normalized float not supported for 32-bit non float type";
    MixedDeviceExecution = 28, c"device and emulated execution cannot be mixed";
    NotYetImplemented = 31, c"feature not yet implemented";
    MemoryValueTooLarge = 32, c"memory size or pointer value too large";
    StubLibrary = 34, c"CUDA driver is a stub library";
    InsufficientDriver = 35, c"CUDA driver version is insufficient for CUDA runtime version";
    CallRequiresNewerDriver = 36, c"API call is not supported in the installed CUDA driver";
    InvalidSurface = 37, c"invalid surface symbol";
    DuplicateVariableName = 43, c"duplicate global variable name";
    DuplicateTextureName = 44, c"duplicate texture name";
    DuplicateSurfaceName = 45, c"duplicate surface name";
    DevicesUnavailable = 46, c"CUDA-capable device(s) is/are busy or unavailable";
    IncompatibleDriverContext = 49, c"incompatible driver context";
    MissingConfiguration = 52, c"__global__ function call is not configured";
    PriorLaunchFailure = 53, c"unspecified launch failure in prior launch";
    LaunchMaxDepthExceeded = 65, c"launch would exceed maximum depth of nested launches";
    LaunchFileScopedTex = 66, c"kernel uses file-scoped texture references";
    LaunchFileScopedSurf = 67, c"kernel uses file-scoped surface references";
    SyncDepthExceeded = 68, c"synchronization is nested too deeply";
    LaunchPendingCountExceeded = 69, c"too many pending launches";
    InvalidDeviceFunction = 98, c"invalid device function";
    NoDevice = 100, c"no CUDA-capable device is detected";
    InvalidDevice = 101, c"invalid device ordinal";
    StartupFailure = 127, c"the runtime failed to start";
    InvalidKernelImage = 200, c"device kernel image is invalid";
    DeviceUninitialized = 201, c"invalid device context";
    MapBufferObjectFailed = 205, c"mapping of buffer object failed";
    UnmapBufferObjectFailed = 206, c"unmapping of buffer object failed";
    NoKernelImageForDevice = 209, c"no kernel image is available for execution on the device";
    ECCUncorrectable = 214, c"uncorrectable ECC error encountered";
    UnsupportedLimit = 215, c"limit is not supported on this architecture";
    DeviceAlreadyInUse = 216, c"exclusive-thread device already in use by a different thread";
    PeerAccessUnsupported = 217, c"peer access is not supported between these two devices";
    InvalidPtx = 218, c"a PTX JIT compilation failed";
    InvalidGraphicsContext = 219, c"invalid OpenGL or DirectX context";
    JitCompilerNotFound = 221, c"the driver's PTX compiler was not found";
    UnsupportedPtxVersion = 222, c"the driver is too old for this version of PTX";
    JitCompilationDisabled = 223, c"compiling PTX is disabled";
    InvalidSource = 300, c"device kernel source is invalid";
    FileNotFound = 301, c"file not found";
    SharedObjectSymbolNotFound = 302, c"shared object symbol not found";
    SharedObjectInitFailed = 303, c"shared object initialization failed";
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
    TooManyPeers = 711, c"peer mapping resources exhausted";
    HostMemoryAlreadyRegistered = 712, c"part or all of the requested memory range is already mapped";
    HostMemoryNotRegistered = 713, c"pointer does not correspond to a registered memory region";
    HardwareStackError = 714, c"hardware stack error";
    IllegalInstruction = 715, c"an illegal instruction was encountered";
    MisalignedAddress = 716, c"misaligned address";
    InvalidAddressSpace = 717, c"operation not supported on global/shared address space";
    InvalidPc = 718, c"invalid program counter";
    LaunchFailure = 719, c"unspecified launch failure";
    CooperativeLaunchTooLarge = 720, c"too many blocks in cooperative launch";
    NotPermitted = 800, c"operation not permitted";
    NotSupported = 801, c"operation not supported";
    StreamCaptureUnsupported = 900, c"operation not permitted when stream is capturing";
    StreamCaptureInvalidated = 901, c"operation failed due to a previous error during capture";
    StreamCaptureMerge = 902, c"operation would merge separate capture sequences";
    StreamCaptureUnmatched = 903, c"capture was not ended in the same stream as it began";
    StreamCaptureUnjoined = 904, c"capturing stream has unjoined work";
    StreamCaptureIsolation = 905, c"dependency created on uncaptured work in another stream";
    StreamCaptureImplicit = 906, c"operation would make the legacy stream depend on a capturing blocking stream";
    CapturedEvent = 907, c"operation not permitted on an event last recorded in a capturing stream";
    StreamCaptureWrongThread = 908, c"capture was ended by the wrong thread";
    Timeout = 909, c"wait operation timed out";
    GraphExecUpdateFailure = 910, c"the graph differs too much to update the executable";
    InvalidClusterSize = 912, c"invalid cluster size";
    Unknown = 999, c"unknown error";
    ApiFailureBase = 10000, c"unspecified driver error";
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

    /// Whether a kernel has failed, which spoils all later work.
    pub fn is_fault(self) -> bool {
        use Error::*;
        matches!(self, ECCUncorrectable | IllegalAddress | LaunchTimeout | Assert)
            || (HardwareStackError as u32..=LaunchFailure as u32).contains(&(self as u32))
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
