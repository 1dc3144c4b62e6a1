/* A file in memory that takes the place of one on disk. */
#include "store/stand_in.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "unit.h"

enum { FAR = 1 << 20 };

static bool holds(int descriptor, off_t at, const char *text)
{
    char found[16] = "";
    return pread(descriptor, found, strlen(text), at) > 0 && strcmp(found, text) == 0;
}

/* Writes over a file that says "old text", and far past its end. Returns the file. */
static FILE *write_through_a_stand_in(bool keeps)
{
    FILE *file = tmpfile();
    int descriptor = dup(fileno(file));
    sk_stand_in stand_in;
    CU_ASSERT_EQUAL(pwrite(descriptor, "old text", 8, 0), 8);
    CU_ASSERT(sk_stand_in_begin(&stand_in, descriptor, true));
    CU_ASSERT_EQUAL(pwrite(descriptor, "new", 3, 0), 3);
    CU_ASSERT_EQUAL(pwrite(descriptor, "end", 3, FAR), 3);
    CU_ASSERT(holds(descriptor, 0, "new text") && holds(fileno(file), 0, "old text"));
    close(descriptor);
    CU_ASSERT(sk_stand_in_end(&stand_in, keeps));
    return file;
}

TEST(writes_reach_the_disk_only_at_the_end_and_across_holes)
{
    FILE *file = write_through_a_stand_in(true);
    CU_ASSERT(holds(fileno(file), 0, "new text") && holds(fileno(file), FAR, "end"));
    CU_ASSERT_EQUAL(lseek(fileno(file), 0, SEEK_END), FAR + 3);
    fclose(file);
}

TEST(one_that_is_given_up_leaves_the_file_as_it_was)
{
    FILE *file = write_through_a_stand_in(false);
    CU_ASSERT(holds(fileno(file), 0, "old text"));
    CU_ASSERT_EQUAL(lseek(fileno(file), 0, SEEK_END), 8);
    fclose(file);
}
