//! Errors, and the one place where a status becomes one.

use crate::{sys, Status};
use std::ffi::{CStr, CString};
use std::fmt;
use std::os::raw::c_char;

/// Calls a C function that returns a status, and gives a `Result<()>`.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::error::check(stringify!($function), $crate::sys::$function($($argument),*))
    };
}

/// As `call!`, for a function whose last parameter is its output.
macro_rules! get {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let mut output = Default::default();
        call!($function($($argument,)* &mut output)).map(|()| output)
    }};
}

/// The result of a call or a command.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call or a command failed.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Cause>);

#[derive(Clone, PartialEq, Eq)]
struct Cause {
    status: Status,
    message: String,
    function: Option<&'static str>,
}

impl Error {
    #[cold]
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        Self(Box::new(Cause { status, message: message.into(), function: None }))
    }

    #[cold]
    pub(crate) fn from_library(function: &'static str, status: i32, message: String) -> Self {
        Self(Box::new(Cause { status: Status(status), message, function: Some(function) }))
    }

    /// The kind of failure, to match on.
    pub fn status(&self) -> Status {
        self.0.status
    }

    /// The cause, and the values involved.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The C function that reported it, or `None` if this crate refused the call.
    pub fn function(&self) -> Option<&'static str> {
        self.0.function
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({})", self.message(), self.status())
    }
}

/// `main` and `unwrap` print this form, so a message of several lines, such as a compiler's log, is
/// written as it is.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Cause { status, message, function } = &*self.0;
        if message.contains('\n') {
            return write!(f, "{status}: {}", message.trim_end());
        }
        f.debug_struct("Error")
            .field("status", status)
            .field("message", message)
            .field("function", function)
            .finish()
    }
}

impl std::error::Error for Error {}

/// The name that the library in use gives it, such as `CPUDEV_ERROR_NOT_FOUND`.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: every status has a name, which lasts for ever.
        f.pad(&unsafe { copy_text(sys::cpudev_status_name(self.0)) })
    }
}

#[inline]
pub(crate) fn check(function: &'static str, status: sys::cpudev_status) -> Result<()> {
    #[cold]
    fn last_error(function: &'static str, status: sys::cpudev_status) -> Error {
        // SAFETY: the text lasts until this thread's next failed call.
        Error::from_library(function, status, unsafe { copy_text(sys::cpudev_error_message()) })
    }
    match status {
        sys::CPUDEV_SUCCESS => Ok(()),
        _ => Err(last_error(function, status)),
    }
}

/// # Safety
/// `text` is a C string.
pub(crate) unsafe fn copy_text(text: *const c_char) -> String {
    CStr::from_ptr(text).to_string_lossy().into_owned()
}

pub(crate) fn c_string(what: &str, text: impl AsRef<[u8]>) -> Result<CString> {
    CString::new(text.as_ref()).map_err(|_| {
        let text = String::from_utf8_lossy(text.as_ref());
        Error::new(Status::INVALID_VALUE, format!("the {what} {text:?} has a NUL in it"))
    })
}

/// The length of a list, as the C API takes it.
pub(crate) fn count_of<T>(what: &str, list: &[T]) -> Result<u32> {
    let too_many =
        |_| Error::new(Status::INVALID_SIZE, format!("{} {what} are too many", list.len()));
    list.len().try_into().map_err(too_many)
}
