#pragma once

/* The data types of Windows that shared structs are made of. */

#include <stddef.h>

typedef char CHAR;
typedef signed char INT8;
typedef unsigned char BYTE, UCHAR, BOOLEAN, UINT8;
typedef short SHORT, INT16;
typedef unsigned short WORD, USHORT, UINT16;
typedef wchar_t WCHAR;
typedef int INT, BOOL, INT32, LONG32;
typedef unsigned int UINT, UINT32, ULONG32, DWORD32;
typedef long LONG, HRESULT;
typedef unsigned long DWORD, ULONG;
typedef long long LONGLONG, LONG64, INT64;
typedef unsigned long long ULONGLONG, ULONG64, UINT64, DWORD64, DWORDLONG;
typedef float FLOAT;

typedef __INTPTR_TYPE__ INT_PTR, LONG_PTR, SSIZE_T, LPARAM, LRESULT;
typedef __UINTPTR_TYPE__ UINT_PTR, ULONG_PTR, DWORD_PTR, SIZE_T, WPARAM;
typedef void *PVOID, *LPVOID, *HANDLE, *HWND, *HMODULE;
typedef CHAR *LPSTR, *PCHAR;
typedef const CHAR *LPCSTR;
typedef WCHAR *LPWSTR;
typedef const WCHAR *LPCWSTR;

typedef union _LARGE_INTEGER {
  struct { DWORD LowPart; LONG HighPart; };
  LONGLONG QuadPart;
} LARGE_INTEGER;

typedef union _ULARGE_INTEGER {
  struct { DWORD LowPart, HighPart; };
  ULONGLONG QuadPart;
} ULARGE_INTEGER;

typedef struct _FILETIME { DWORD dwLowDateTime, dwHighDateTime; } FILETIME;
typedef struct _GUID { DWORD Data1; WORD Data2, Data3; BYTE Data4[8]; } GUID;

#define MAX_PATH 260
#define WINAPI
