AC_INIT([mla], [0.1.0])
AC_CONFIG_SRCDIR([lang/parser.y])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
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
AC_SEARCH_LIBS([__cxa_demangle], [stdc++ c++abi], [], [AC_MSG_ERROR([a C++ library is needed])])

AC_ARG_VAR([LLVM_CONFIG], [the llvm-config of the LLVM to build on (15 or later)])
AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-19 llvm-config llvm-config-22 llvm-config-21 dnl
  llvm-config-20 llvm-config-18 llvm-config-17 llvm-config-16 llvm-config-15])
AS_IF([test -z "$LLVM_CONFIG"], [AC_MSG_ERROR([LLVM 15 or later is needed])])
LLVM_MAJOR=`$LLVM_CONFIG --version | cut -d. -f1`
AS_IF([test "$LLVM_MAJOR" -lt 15], [AC_MSG_ERROR([LLVM 15 or later is needed; set LLVM_CONFIG])])
AC_SUBST([LLVM_LIBS], ["`$LLVM_CONFIG --ldflags` `$LLVM_CONFIG --libs`"])
AC_ARG_VAR([CLANG], [the clang that belongs to that LLVM])
AC_PATH_PROGS([CLANG], [clang-$LLVM_MAJOR clang], [clang], [`$LLVM_CONFIG --bindir`:$PATH])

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
