/* Which Skerry this is. */
#ifndef SKERRY_VERSION_H
#define SKERRY_VERSION_H

#ifdef __cplusplus
extern "C" {
#endif

const char *sk_version(void);

#ifdef __cplusplus
}
#endif

#endif
