/* Stands in for world/kind_inline.h in kind_api.py. It has only what the public headers promise in
 * their comments, and leaves every handle opaque. Nothing is ever run against it. */
#ifndef SK_TESTS_KIND_API_H
#define SK_TESTS_KIND_API_H

enum { SK_MOST_CUES = 5, SK_CACHE_LINE = 64, SK_WIDEST_BITMAP_RADIUS = 28 };
enum { SK_FARTHEST_FALLOFF = 460, SK_QUAD = 4 };

typedef int sk_simd;
typedef float sk_quad __attribute__((vector_size(16)));
typedef int32_t sk_quad_bits __attribute__((vector_size(16)));

int uses(int count, ...);

#define SK_KIND_LAYOUT 0
#define sk_fail(error, status, ...) (uses(0, error, __VA_ARGS__), (sk_status)(status))
#define SK_VISIT(codec, name, pointer, low, high) uses(0, codec, name, pointer, low, high)
#define SK_VISIT_ARRAY(codec, name, pointer, count, low, high)                                     \
    uses(0, codec, name, pointer, count, low, high)
#define SK_QUAD_PICK(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, k, l)
#define SK_ALWAYS_INLINE static inline
#define SK_FOR_EACH_WIDTH(name, body, type)                                                        \
    void name(type work, sk_simd simd)                                                             \
    {                                                                                              \
        body(work);                                                                                \
    }

#endif
