#pragma once

#include <lazysparse/detail/export.hpp>
#include <stdexcept>

namespace lazysparse {

/// The base of every error. Operands, target and context stay as they were before the call.
class LAZYSPARSE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The shapes of an operation's operands do not fit.
class LAZYSPARSE_API ShapeError : public Error {
 public:
  using Error::Error;
};

/// An array, file or option is invalid.
class LAZYSPARSE_API InputError : public Error {
 public:
  using Error::Error;
};

class LAZYSPARSE_API OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// The device is missing or has failed, or the operands are on different devices.
class LAZYSPARSE_API DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace lazysparse
