/* 128-bit integers, apart from number.h so that the filters need no GMP. */
#ifndef CORE_VALUE_WIDE_H
#define CORE_VALUE_WIDE_H

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

#endif
