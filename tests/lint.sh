#!/usr/bin/env bash
# Usage: tests/lint.sh [FILE | FOLDER]...
#
# Checks all code, or only what is named: clang-format, clang-tidy and the layers for C, ShellCheck
# for shell, ruff and mypy --strict for Python, ESLint and tsc for JavaScript, and MkDocs for the
# manual, which it builds in build-site. Every check runs even if an earlier one fails.
set -euo pipefail
# shellcheck source=jobs/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../jobs/common.sh"

c_files=() tidy_files=() shell_files=() python_files=() typed_files=() js_files=() pages=() failed=()

# sort_file FILE NAMED: files it under the checks that apply to it.
sort_file() {
    case $1 in
    *.c) c_files+=("$1") tidy_files+=("$1") ;;
    *.h)
        c_files+=("$1")
        # In a whole folder, clang-tidy sees a header through the sources that include it.
        if $2; then
            tidy_files+=("$1")
        fi
        ;;
    *.sh | *.bash | *.sbatch | .ci/run) shell_files+=("$1") ;;
    *.py | *.ipynb) python_files+=("$1") ;;
    *.js) js_files+=("$1") ;;
    README.md | docs/*.md | mkdocs.yml) pages+=("$1") ;;
    esac
    case $1 in
    */test_*.py | */conftest.py) ;;
    analysis/src/*.py | jobs/*.py | packaging/*.py | tests/benchmarks/*.py | tests/tools/*.py) typed_files+=("$1") ;;
    esac
}

sort_folder() {
    local file
    while IFS= read -r -d '' file; do
        sort_file "${file#./}" false
    done < <(cd "$root" && find "$1" \( -name '.?*' ! -name .ci -o -name runs -o -name build \
        -o -name 'build-*' \) -type d -prune -o -type f -print0 | sort -z)
}

tidy() {
    # Configuring is enough to get compile_commands.json. Those flags may be meant for gcc.
    quietly cmake --preset tests -B build-lint &&
        printf '%s\0' "$@" | xargs -0 -n 1 -P "$(cpu_count)" \
            clang-tidy -p build-lint --quiet --extra-arg=-Wno-error --extra-arg=-fno-caret-diagnostics
}

# check NAME FILE_COUNT COMMAND...
check() {
    if (($2 > 0)); then
        step "$1" "${@:3}" || failed+=("$1")
    fi
}

if [[ ${1-} == -h || ${1-} == --help ]]; then
    usage && exit
fi
for path in "${@:-$root}"; do
    relative=$(realpath -qe --relative-to="$root" -- "$path") || die 2 "no such file: $path"
    if [[ -d $path ]]; then
        sort_folder "$relative"
    else
        sort_file "$relative" true
    fi
done
if ((${#c_files[@]} + ${#shell_files[@]} + ${#python_files[@]} + ${#js_files[@]} + ${#pages[@]} == 0)); then
    die 2 "no C, shell, Python, JavaScript or page of the manual in: $*"
fi

cd "$root"
jobs/install.sh lint
check clang-format ${#c_files[@]} clang-format --dry-run --Werror "${c_files[@]}"
check layers ${#c_files[@]} "$python" tests/tools/check_layers.py "${c_files[@]}"
check shellcheck ${#shell_files[@]} shellcheck --external-sources "${shell_files[@]}"
check "ruff check" ${#python_files[@]} "$python" -m ruff check "${python_files[@]}"
check "ruff format" ${#python_files[@]} "$python" -m ruff format --check "${python_files[@]}"
check mypy ${#typed_files[@]} "$python" -m mypy --strict "${typed_files[@]}"
# A node that is not Debian's own does not look there for the modules of Debian's ESLint.
check eslint ${#js_files[@]} env NODE_PATH=/usr/share/nodejs eslint --format unix "${js_files[@]}"
check tsc ${#js_files[@]} tsc --project analysis
check manual ${#pages[@]} quietly "$python" -m mkdocs build
check clang-tidy ${#tidy_files[@]} tidy "${tidy_files[@]}"
if ((${#failed[@]} > 0)); then
    die 1 "failed: ${failed[*]}"
fi
