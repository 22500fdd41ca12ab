/* Cuts an expression into tokens. */
#ifndef CORE_EXPR_COMPILE_TOKEN_H
#define CORE_EXPR_COMPILE_TOKEN_H

#include "core/base/buffer.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_TEXT,
    TOKEN_WORD, /* a name, a function or a keyword */
    TOKEN_QUOTED_NAME,
    TOKEN_VARIABLE,
    TOKEN_SYMBOL
} token_kind;

typedef struct token {
    token_kind kind;
    text spelling; /* within the source, quotes included */
} token;

/* Takes a token off `rest`. On an error, which has no position, its spelling starts at the fault.
 */
bool token_take(text *rest, token *out, shf_error *error);
/* Whether it is this symbol, or this word in any letter case. */
bool token_is(const token *next, const char *spelling);
/* Replaces the contents of `out` by what stands within the token's quotes. */
void token_unquote(buffer *out, const token *quoted);
/* For a token that has no meaning where it stands: fails with a remedy if it is a word of SQL. */
bool token_refuse_foreign(const token *word, shf_error *error);

#endif
