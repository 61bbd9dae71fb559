//! A stand-in for NVIDIA's driver, `libcuda.so.1`, so that tests can run the `cuda` device and PTX without a GPU.
//!
//! It follows the driver API's documentation and the PTX ISA, and shares no code with the compiler or the
//! runtime, so that it can judge them. It is stricter than hardware where that finds faults: the host cannot
//! touch device memory, work waits until something needs it done, and every access is checked. It leaves
//! PTX's static rules to `ptxas`, and knows nothing of speed or of weak memory order.

mod driver;
mod machine;
mod memory;
mod ptx;
mod queue;

/// The `CUresult`s that it gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Code {
    InvalidValue = 1,
    OutOfMemory = 2,
    InvalidDevice = 101,
    InvalidPtx = 218,
    InvalidHandle = 400,
    NotFound = 500,
    NotReady = 600,
    IllegalAddress = 700,
    LaunchTimeout = 702,
    AlreadyRegistered = 712,
    NotRegistered = 713,
    IllegalInstruction = 715,
    MisalignedAddress = 716,
    InvalidPc = 718,
    LaunchFailed = 719,
    CooperativeLaunchTooLarge = 720,
}

impl Code {
    fn unless(self, condition: bool) -> Result<(), Code> {
        if condition { Ok(()) } else { Err(self) }
    }
}

/// Ends the process for a call that the runtime should never make, since it might ignore a code.
fn misuse(what: &str) -> ! {
    eprintln!("simulated driver: misuse: {what}");
    std::process::abort()
}
