# shellcheck shell=bash
# Does to a copy of a package what DKMS would.
# usage: dkms.bash prepare|build SCRATCH KERNEL_RELEASE MACHINE JOBS [VAR=value...]
# It runs in the copy. SCRATCH/modules/build is the kernel.
# shellcheck disable=SC2034,SC2154  # dkms.conf reads and sets these

step=$1 scratch=$2 kernelver=$3 arch=$4 parallel_jobs=$5 copy=$PWD
shift 5
kernel_source_dir=$scratch/modules/build dkms_tree=$scratch/dkms source_tree=$scratch/src
# shellcheck disable=SC1090
source <(tr -d '\r' <dkms.conf) >/dev/null 2>&1
cd "$copy" || exit
module=$PACKAGE_NAME module_version=$PACKAGE_VERSION
home=$dkms_tree/$module/$module_version

prepare() {
  local i
  mkdir -p "$home" "$source_tree"
  ln -s "$copy" "$home/build"
  ln -s "$copy" "$home/source"
  ln -s "$copy" "$source_tree/$module-$module_version"
  # What an earlier build has left says nothing about this one.
  find . \( -name '.*.o.cmd' -o -name '*.ko' \) -delete
  for i in "${!PATCH[@]}"; do
    [[ ${PATCH[i]} && $kernelver =~ ${PATCH_MATCH[i]} ]] || continue
    patch --batch --forward -p1 -i "patches/${PATCH[i]}" ||
      { echo "the patch '${PATCH[i]}' does not apply" >&2 && return 1; }
  done
  [[ -z $PRE_BUILD ]] || (unset MAKE && eval "./${PRE_BUILD//$'\n'/ }")
}

# Kbuild asks if-changed-cond before it runs a command. For a source of the package's modules, the
# answer leaves the record of the command and an empty object. A test of the kernel is compiled.
write_hook() {
  echo "abiparity_modules := ${BUILT_MODULE_NAME[*]//-/_}"
  cat <<'END'
abiparity_mark = $(KBUILD_EXTMOD)/.has-empty-objects
# The other objects then miss their symbols.
ifneq ($(wildcard $(abiparity_mark)),)
KBUILD_MODPOST_WARN := 1
endif
abiparity_licence := static char text[] __attribute__((used, section(".modinfo"))) = "license=GPL";
abiparity_object = $(shell echo '$(abiparity_licence)' | $(CC) $(CLANG_FLAGS) -x c -c -o $@ -)
abiparity_record = $(file >$(dot-target).cmd,cmd_$@ := $(subst $$,$$$$,$(cmd_cc_o_c)))$(file >$(abiparity_mark))
abiparity_is_own = $(filter $(abiparity_modules),$(subst :, ,$(subst -,_,$(modname))))
override if-changed-cond = $(if $(and $(filter cc_o_c,$(1)),$(abiparity_is_own)),$(abiparity_object)$(abiparity_record),1)
END
}

build() {
  local i name command=${MAKE[0]:-make -C $kernel_source_dir M=$copy}
  for i in "${!MAKE_MATCH[@]}"; do
    [[ ${MAKE[i]} && $kernelver =~ ${MAKE_MATCH[i]} ]] && command=${MAKE[i]}
  done
  command=${command/#make/make -j$parallel_jobs KERNELRELEASE=$kernelver}
  command=${command//"/lib/modules/$kernelver/"/$scratch/modules/}
  command=${command//"/usr/src/$module-$module_version"/$copy}
  command=${command//"/var/lib/dkms/$module/$module_version/"/$home/}
  write_hook >"$scratch/hook.mk"
  set -- "${@//\\/\\\\}"
  (
    unset MAKE
    export MAKEFILES=$scratch/hook.mk MAKEFLAGS="k -- ${*// /\\ }"
    eval "$command"
  )
  # A line may end with a command that always succeeds, so DKMS too looks for the modules.
  for name in "${BUILT_MODULE_NAME[@]:-$module}"; do
    [[ $(find . -name "$name.ko") ]] || return
  done
}

if [[ $step == prepare ]]; then prepare; else build "$@"; fi
