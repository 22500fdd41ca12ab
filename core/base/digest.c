#include "core/base/digest.h"

#include "core/base/input_file.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/evp.h>
#include <unistd.h>

enum {
    DIGEST_BYTES = DIGEST_LENGTH / 2,
    READ_SIZE = 1 << 16
};

static bool fail_hashing(shf_error *error) {
    return fail_run(error, "libcrypto could not compute a SHA-256 digest");
}

static void write_hex(const unsigned char bytes[DIGEST_BYTES], digest *out) {
    static const char DIGITS[] = "0123456789abcdef";
    for (size_t i = 0; i < DIGEST_BYTES; i++) {
        out->hex[2 * i] = DIGITS[bytes[i] / 16];
        out->hex[2 * i + 1] = DIGITS[bytes[i] % 16];
    }
    out->hex[DIGEST_LENGTH] = '\0';
}

bool digest_of(text bytes, digest *out, shf_error *error) {
    unsigned char sum[DIGEST_BYTES];
    if (EVP_Digest(bytes.bytes, bytes.length, sum, NULL, EVP_sha256(), NULL) != 1) {
        return fail_hashing(error);
    }
    write_hex(sum, out);
    return true;
}

static bool hash_to_end(EVP_MD_CTX *state, int descriptor, const char *shown, digest *out,
                        shf_error *error) {
    unsigned char bytes[READ_SIZE];
    bool ok = state != NULL && EVP_DigestInit(state, EVP_sha256()) == 1;
    ssize_t got = 0;
    while (ok && (got = TEMP_FAILURE_RETRY(read(descriptor, bytes, sizeof bytes))) > 0) {
        ok = EVP_DigestUpdate(state, bytes, (size_t)got) == 1;
    }
    if (got < 0) {
        return fail_reading(error, shown, errno);
    }
    if (!ok || EVP_DigestFinal(state, bytes, NULL) != 1) {
        return fail_hashing(error);
    }
    write_hex(bytes, out);
    return true;
}

bool digest_of_file(const char *path, const char *shown, digest *out, shf_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_reading(error, shown, errno);
    }
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    bool ok = hash_to_end(state, descriptor, shown, out, error);
    EVP_MD_CTX_free(state);
    close(descriptor);
    return ok;
}
