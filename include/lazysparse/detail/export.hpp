#pragma once

#if defined(__GNUC__)
#define LAZYSPARSE_API __attribute__((visibility("default")))
#else
#define LAZYSPARSE_API
#endif
