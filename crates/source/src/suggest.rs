//! "Did you mean": finds what a misspelt word was meant to be, or which header it needs.

use crate::libraries::lists;
use crate::packages;

/// Comparing two words takes the product of their lengths.
const MAX_LENGTH: usize = 256;

/// The first of the candidates that are nearest to `word`, if a third of its letters at most differ.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let limit = word.len() / 3;
    // Each letter that only one of two words has takes an edit, which rules most out cheaply.
    let letters = |text: &str| text.bytes().fold(0u32, |set, letter| set | 1 << (letter % 32));
    let is_plausible = |it: &&str| {
        *it != word
            && it.len().abs_diff(word.len()) <= limit
            && word.len() <= MAX_LENGTH
            && (letters(word) & !letters(it)).count_ones() as usize <= limit
    };
    let plausible = candidates.into_iter().filter(is_plausible);
    let distance = |it: &str| if it.eq_ignore_ascii_case(word) { 0 } else { strsim::osa_distance(word, it) };
    let near = plausible.map(|it| (distance(it), it)).filter(|&(distance, _)| distance <= limit);
    near.min_by_key(|&(distance, _)| distance).map(|(_, it)| it)
}

/// The headers that programs most often forget, with names that each declares.
#[rustfmt::skip]
const DECLARED: &[(&str, &str)] = &[
    ("stdio.h", "printf fprintf sprintf snprintf scanf fscanf sscanf puts fputs fgets fopen fclose fread fwrite \
        fflush perror FILE stdin stdout stderr EOF"),
    ("stdlib.h", "malloc calloc realloc free exit abort atoi atol atof strtol strtod rand srand qsort getenv \
        RAND_MAX EXIT_SUCCESS EXIT_FAILURE"),
    ("string.h", "memcpy memmove memset memcmp strlen strcmp strncmp strcpy strncpy strcat strchr strstr"),
    ("math.h", "sqrt sqrtf fabs fabsf exp expf log logf pow powf sin sinf cos cosf floor ceil M_PI INFINITY NAN"),
    ("stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t"),
    ("stddef.h", "size_t ptrdiff_t NULL offsetof"), ("stdbool.h", "bool true false"), ("assert.h", "assert"),
    ("limits.h", "INT_MAX INT_MIN UINT_MAX LONG_MAX CHAR_BIT"), ("errno.h", "errno"),
    ("float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON"),
    ("cuda_runtime.h", "cudaMalloc cudaFree cudaMemcpy cudaDeviceSynchronize cudaError_t cudaStream_t dim3"),
    ("cuda_fp16.h", "half half2 __half __half2 __float2half __half2float"),
    ("cuda_bf16.h", "__nv_bfloat16 __nv_bfloat162"), ("cooperative_groups.h", "cooperative_groups"),
    ("iostream", "std::cout std::cerr std::cin std::endl"), ("fstream", "std::ifstream std::ofstream"),
    ("sstream", "std::stringstream std::istringstream std::ostringstream"),
    ("iomanip", "std::setw std::setprecision"), ("string", "std::string std::to_string std::stoi"),
    ("vector", "std::vector"), ("array", "std::array"), ("map", "std::map"), ("set", "std::set"),
    ("unordered_map", "std::unordered_map"), ("tuple", "std::tuple"), ("optional", "std::optional"),
    ("utility", "std::pair std::move std::forward std::swap"), ("functional", "std::function"),
    ("memory", "std::unique_ptr std::shared_ptr std::make_unique std::make_shared"),
    ("algorithm", "std::sort std::fill std::copy std::find std::transform std::min std::max std::reverse"),
    ("numeric", "std::accumulate std::iota"), ("limits", "std::numeric_limits"), ("chrono", "std::chrono"),
    ("random", "std::mt19937 std::uniform_int_distribution std::uniform_real_distribution std::normal_distribution"),
    ("stdexcept", "std::runtime_error"), ("thread", "std::thread"), ("mutex", "std::mutex"),
];

/// The header to include for a name of the standard library or of CUDA.
pub fn header_declaring(name: &str) -> Option<&'static str> {
    DECLARED.iter().find(|(_, names)| lists(names, name)).map(|&(header, _)| header)
}

/// The well-known header that `#include <name>` was meant to name.
pub fn closest_header(name: &str) -> Option<&'static str> {
    closest(name, DECLARED.iter().map(|&(header, _)| header).chain(packages::headers()))
}
