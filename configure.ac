AC_INIT([mla], [0.1.0])
AC_CONFIG_SRCDIR([lang/parser.y])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_PROG_CC([gcc-16 gcc clang-22])
AC_USE_SYSTEM_EXTENSIONS
AC_MSG_CHECKING([whether $CC is GCC 16 or clang 22, with C23])
given_cflags=$CFLAGS
CFLAGS="$CFLAGS -std=gnu23"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[
#include <stdckdint.h>
static_assert(__STDC_VERSION__ >= 202311L);
#if __GNUC__ < 16 && __clang_major__ < 22
#error too old
#endif
constexpr unsigned char first[] = {
#embed __FILE__ limit(1)
};]], [[int sum; return ckd_add(&sum, first[0], 1);]])], [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([GCC 16 or clang 22 is needed, and $CC is neither; name one with CC=...])])
CFLAGS=$given_cflags
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_PROG_LN_S
AC_PROG_LEX([noyywrap])
AS_IF([test "$LEX" = :], [AC_MSG_ERROR([Flex is needed])])
dnl Not AC_PROG_YACC: its yacc mode rejects the typed values of the parser.
AC_CHECK_PROGS([YACC], [bison])
AS_IF([test -z "$YACC"], [AC_MSG_ERROR([Bison is needed])])

PKG_CHECK_MODULES([DEPS], [glib-2.0 >= 2.68 gmp gsl jansson])
AC_SEARCH_LIBS([csv_parse], [csv], [], [AC_MSG_ERROR([libcsv is needed])])
AC_SEARCH_LIBS([mpfr_fmma], [mpfr], [], [AC_MSG_ERROR([MPFR 4 or later is needed])])
dnl FLINT 2.9 installs no pkg-config file, and that of 3.0.1 omits the library.
AC_SEARCH_LIBS([fmpq_mpoly_init], [flint], [], [AC_MSG_ERROR([FLINT 2.9 or later is needed])])
AC_SEARCH_LIBS([arb_dot], [flint-arb arb], [], [AC_MSG_ERROR([Arb or FLINT 3 is needed])])

AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])

dnl Users' C++ is compiled with this g++'s headers, and runs in mla's process with its library.
AC_ARG_VAR([CXX], [the g++ (16 or later) whose standard library analyzed C++ gets])
AC_PATH_PROGS([CXX], [g++-16 g++], [g++])
gxx_major=`$CXX -dumpversion 2>/dev/null | cut -d. -f1`
AS_IF([test "${gxx_major:-0}" -lt 16],
  [AC_MSG_ERROR([the g++ of GCC 16 is needed, for its C++ library; name it with CXX=...])])
AC_SUBST([GCC_FOLDER], [$(dirname "$(realpath "$($CXX -print-libgcc-file-name)")")])
cxx_library_folder=$(dirname "$(realpath "$($CXX -print-file-name=libstdc++.so)")")
LDFLAGS="$LDFLAGS -L$cxx_library_folder -Wl,-rpath,$cxx_library_folder"
AC_SEARCH_LIBS([__cxa_demangle], [stdc++], [], [AC_MSG_ERROR([the C++ library of $CXX is needed])])

AC_ARG_VAR([LLVM_CONFIG], [the llvm-config of LLVM 22])
AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-22 llvm-config], [false])
AS_IF([test "`$LLVM_CONFIG --version | cut -d. -f1`" != 22],
  [AC_MSG_ERROR([LLVM 22 is needed; install llvm-22-dev, or name it with LLVM_CONFIG=...])])
AC_SUBST([LLVM_LIBS], ["`$LLVM_CONFIG --ldflags` `$LLVM_CONFIG --libs` -lclang"])
AS_IF([test ! -f "`$LLVM_CONFIG --includedir`/clang-c/Index.h"],
  [AC_MSG_ERROR([libclang 22 is needed; install libclang-22-dev])])
AC_ARG_VAR([CLANG], [the clang that belongs to that LLVM])
AC_PATH_PROGS([CLANG], [clang-22 clang], [false], [`$LLVM_CONFIG --bindir`:$PATH])
AS_IF([test "`$CLANG -dumpversion | cut -d. -f1`" != 22],
  [AC_MSG_ERROR([clang 22 is needed; install clang-22, or name it with CLANG=...])])

dnl As system headers, the libraries stay out of our strict warnings.
AC_SUBST([DEPS_CPPFLAGS], ["`echo " $DEPS_CFLAGS -I\`$LLVM_CONFIG --includedir\`" |
  sed 's| -I/usr/include | |g; s| -I/usr/include$||; s| -I| -isystem |g'`"])

AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [do not build mla-mpi, which mpirun needs])], [],
  [with_mpi=check])
AS_IF([test "$with_mpi" != no], [PKG_CHECK_MODULES([MPI], [ompi-c glib-2.0], [with_mpi=yes],
  [AS_IF([test "$with_mpi" = yes], [AC_MSG_ERROR([Open MPI is needed for --with-mpi])])])])
AM_CONDITIONAL([WITH_MPI], [test "$with_mpi" = yes])
AC_SUBST([MPI_CPPFLAGS], ["`echo " $MPI_CFLAGS" | sed 's| -I| -isystem |g'`"])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
