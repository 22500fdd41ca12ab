#include "api/request/options.h"

const command_row COMMAND_ROWS[COMMAND_COUNT] = {
    [SHF_COMMAND_DIFF] = {{"diff", "SOURCE SOURCE...",
                           "compare copies of a table, arrays or a document; each source is a "
                           "file, a quoted glob or a folder",
                           "diff old.csv new.jsonl --key id\n"
                           "diff model.safetensors converted/ --ulp 0 --allow dtype_changes\n"
                           "diff prod.yaml staging.yaml --list-key name\n"
                           "diff -r yesterday/ today/"},
                          2,
                          SIZE_MAX,
                          .operands = OPERANDS_ARE_VIEWS,
                          .version = 2,
                          .content = FILE_UNKNOWN},
    [SHF_COMMAND_CHECK] = {{"check", "PROBLEM...", "check one or more problem files",
                            "check ledger.json --report evidence.html"},
                           1,
                           SIZE_MAX,
                           .operands = OPERANDS_ARE_PROBLEMS},
    [SHF_COMMAND_DOCUMENTS] = {{"documents", "FILE...",
                                "compare JSON or YAML documents only where they overlap",
                                "documents web.json worker.json --ignore /name"},
                               1,
                               SIZE_MAX,
                               .operands = OPERANDS_ARE_VIEWS,
                               .version = 1,
                               .content = FILE_DOCUMENT},
    [SHF_COMMAND_TABLES] = {{"tables", "FILE... --key COLUMN",
                             "compare tables by key, only in the columns that they share",
                             "tables crm.csv billing.csv --key id --type amount=money"},
                            1,
                            SIZE_MAX,
                            .operands = OPERANDS_ARE_VIEWS,
                            .version = 1,
                            .content = FILE_TABLE},
    [SHF_COMMAND_ARRAYS] = {{"arrays", "FILE...", "compare replicas of arrays, one view a file",
                             "arrays rank0.safetensors rank1.safetensors --rel-tol 1e-6"},
                            1,
                            SIZE_MAX,
                            .operands = OPERANDS_ARE_VIEWS,
                            .version = 1,
                            .content = FILE_ARRAYS},
    [SHF_COMMAND_GLUE] = {{"glue", "PROBLEM --out FILE",
                           "write the whole that the views are parts of, or show why there is none",
                           "glue tiles.json --out grid.npy"},
                          1,
                          1,
                          .operands = OPERANDS_ARE_PROBLEMS},
    [SHF_COMMAND_COHOMOLOGY] = {{"cohomology", "PROBLEM",
                                 "compute the cohomology of a site's sheaf",
                                 "cohomology torus.json --ring Z"},
                                1,
                                1,
                                .operands = OPERANDS_ARE_PROBLEMS},
    [SHF_COMMAND_MERGE_PARTS] = {{"merge-parts", "PART...",
                                  "report on a run that was split with --part",
                                  "merge-parts 1.part 2.part"},
                                 1,
                                 SIZE_MAX,
                                 .operands = OPERANDS_ARE_OTHER},
    [SHF_COMMAND_MIGRATE] = {{"migrate", "PROBLEM --out FILE",
                              "rewrite a version 1 problem as version 2, with the same findings",
                              "migrate ledger.json --out ledger.json"},
                             1,
                             1,
                             .operands = OPERANDS_ARE_OTHER},
    [SHF_COMMAND_FORMATS] = {{"formats", "",
                              "say which formats can be read, and what to install for the rest",
                              "formats"},
                             0,
                             0,
                             .operands = OPERANDS_ARE_OTHER},
    [SHF_COMMAND_DEVICES] = {{"devices", "", "say which GPUs and compilers can be used", "devices"},
                             0,
                             0,
                             .operands = OPERANDS_ARE_OTHER},
    [SHF_COMMAND_KERNELS] = {{"kernels", "list|build|inspect ENTRY|prune",
                              "manage the store of compiled GPU kernels",
                              "kernels build --arch gfx90a"},
                             1,
                             2,
                             .operands = OPERANDS_ARE_OTHER},
};

const shf_command_id COMMAND_FOR_CONTENT[FILE_CONTENT_COUNT] = {
    [FILE_TABLE] = SHF_COMMAND_TABLES,
    [FILE_ARRAYS] = SHF_COMMAND_ARRAYS,
    [FILE_DOCUMENT] = SHF_COMMAND_DOCUMENTS,
};

enum {
    DIFF = 1 << SHF_COMMAND_DIFF,
    CHECK = 1 << SHF_COMMAND_CHECK,
    DOCUMENTS = DIFF | 1 << SHF_COMMAND_DOCUMENTS,
    TABLES = DIFF | 1 << SHF_COMMAND_TABLES,
    ARRAYS = DIFF | 1 << SHF_COMMAND_ARRAYS,
    GLUE = 1 << SHF_COMMAND_GLUE,
    COHOMOLOGY = 1 << SHF_COMMAND_COHOMOLOGY,
    MERGE = 1 << SHF_COMMAND_MERGE_PARTS,
    MIGRATE = 1 << SHF_COMMAND_MIGRATE,
    KERNELS = 1 << SHF_COMMAND_KERNELS,
    COMPARING = DOCUMENTS | TABLES | ARRAYS,
    CHECKING = CHECK | COMPARING,
    RUNNING = CHECKING | GLUE | COHOMOLOGY,
    REPORTING = RUNNING | MERGE,
    EVERY = (1 << COMMAND_COUNT) - 1
};

/* A hint names the first option that can say its setting, so a switch precedes a list. */
const option_row OPTION_ROWS[] = {
    {.shown = {"by-position", NULL, TABLES, .help = "match rows by their number, not by a key",
               .heading = "What to compare"},
     .form = FORM_CONSTANT,
     .field = "key",
     .constant = "[\"#row\"]"},
    {.shown = {"key", "COLUMN,...", TABLES,
               .help = "the columns that name a row; without one, diff matches whole rows"},
     .use = USE_REPEATED,
     .form = FORM_LIST,
     .field = "key"},
    {.shown = {"keys-only", NULL, TABLES, .help = "check the keys and no other column"},
     .form = FORM_CONSTANT,
     .field = "compare",
     .constant = "[]"},
    {.shown = {"compare", "NAME,...", TABLES | ARRAYS,
               .help = "compare only these columns or tensors"},
     .use = USE_LIST,
     .form = FORM_LIST,
     .field = "compare"},
    {.shown = {"ignore", "GLOB,...", COMPARING,
               .help = "leave out the columns, tensors or pointers that match"},
     .use = USE_LIST,
     .form = FORM_LIST,
     .field = "ignore"},
    {.shown = {"list", "GLOB=RULE", DOCUMENTS,
               .help = "compare the lists at these pointers by order, whole, as a set, or by "
                       "key:MEMBER,..."},
     .use = USE_REPEATED,
     .form = FORM_LIST_RULE,
     .field = "lists/="},
    {.shown = {"list-key", "MEMBER,...", DOCUMENTS,
               .help = "match a list's items by these members, not by index"},
     .use = USE_LIST,
     .form = FORM_LIST,
     .field = "lists/*/key"},
    {.shown = {"sharded", "GLOB=AXIS", ARRAYS,
               .help = "these tensors are pieces along an axis, not replicas"},
     .use = USE_REPEATED,
     .form = FORM_COUNT,
     .field = "sharded/="},
    {.shown = {"rename", "GLOB=NAME", ARRAYS,
               .help = "rename the tensors that match, carrying each * over: 'module.*=*'"},
     .use = USE_REPEATED,
     .field = "views/rename/="},
    {.shown = {"recursive", NULL, DIFF,
               .help = "or -r: pair the folders' files by name, and compare each pair"}},
    {.shown = {"kind", "tables|arrays|documents", DIFF,
               .help = "what the sources hold; by default their names tell"}},
    {.shown = {"set", "NAME=VALUE", RUNNING,
               .help = "the value of ${NAME} in paths, and of $NAME in expressions"},
     .use = USE_REPEATED},
    {.shown = {"part", "I/N", CHECK,
               .help = "check only part I (from 1) of N, and write it to --out"}},
    {.shown = {"prefer", "VIEW,...", GLUE,
               .help = "the first of these views to hold a place settles its mismatch"},
     .use = USE_LIST},
    {.shown = {"ring", "RING", COHOMOLOGY, .help = "Q, Z or Z/p; default the site's own"}},
    {.shown = {"cover", "K", COHOMOLOGY,
               .help = "keep only the opens at or below the members of cover K (from 0)"}},

    {.shown = {"abs-tol", "NUMBER", CHECKING, .help = "numbers agree within this distance",
               .heading = "What counts as agreement"},
     .field = "tolerance/abs"},
    {.shown = {"rel-tol", "NUMBER", CHECKING,
               .help = "or within this share (0 to 1) of the larger; the two add up"},
     .field = "tolerance/rel"},
    {.shown = {"tol", "NAME=ABS", TABLES | ARRAYS,
               .help = "the tolerance of the columns or tensors that match"},
     .use = USE_REPEATED,
     .field = "columns/=/tolerance/abs",
     .array_field = "arrays/=/tolerance/abs"},
    {.shown = {"ulp", "N", ARRAYS | CHECK,
               .help = "floats agree within N steps of the narrower type; 0 checks a cast"},
     .form = FORM_COUNT,
     .field = "tolerance/ulp"},
    {.shown =
         {"floats", "value|bits|ieee", ARRAYS,
          .help =
              "compare floats by value (the default), by their bits, or with NaN unequal to NaN"},
     .field = "floats"},
    {.shown = {"nodata", "NUMBER", ARRAYS,
               .help = "elements equal to this, or to nan, hold no data"},
     .field = "nodata"},
    {.shown = {"type", "COLUMN=TYPE", TABLES,
               .help = "read columns as auto, text, number, money, date, timestamp, boolean, json, "
                       "float32, float64 or bytes"},
     .use = USE_REPEATED,
     .field = "columns/=/type"},
    {.shown = {"fold", "COLUMN=FOLD,...", TABLES,
               .help = "disregard space, case or accents in columns"},
     .use = USE_REPEATED,
     .form = FORM_LIST,
     .field = "columns/=/fold"},
    {.shown = {"blank", "value|unknown", TABLES,
               .help = "whether a blank cell is a value (the default) or claims nothing"},
     .field = "blank"},
    {.shown = {"column-blank", "COLUMN=MEANING", TABLES,
               .help = "the same for the columns that match"},
     .use = USE_REPEATED,
     .field = "columns/=/blank"},

    {.shown =
         {"allow", "RULE,...", CHECKING,
          .help = "waive missing_columns, missing_fields, uncompared_arrays, dtype_changes, "
                  "one_sided_nodata, empty_as_blank, code_spellings, blank_terms, unnamed_columns, "
                  "repeated_keys or empty",
          .heading = "What may pass"},
     .use = USE_LIST,
     .form = FORM_LIST,
     .field = "allow"},
    {.shown = {"partial", NULL, TABLES | ARRAYS,
               .help = "a view may lack rows or tensors that others hold"},
     .form = FORM_CONSTANT,
     .field = "partial",
     .constant = "true"},
    {.shown = {"allow-disjoint", NULL, CHECKING,
               .help = "a view may share nothing with the others"},
     .form = FORM_CONSTANT,
     .field = "allow_disjoint",
     .constant = "true"},
    {.shown = {"max-mismatches", "N|P%", CHECKING | MERGE,
               .help =
                   "give status 0 for at most so many mismatches, or that share of each column or "
                   "tensor"}},
    {.shown = {"baseline", "FILE", CHECKING | MERGE,
               .help = "accept the obstructions that it records"}},

    {.shown = {"view", "N:FIELD=VALUE", COMPARING,
               .help =
                   "any field of the Nth view (from 1), such as 2:encoding=latin1; without N:, of "
                   "every view",
               .heading = "How to read the files"},
     .use = USE_REPEATED},
    {.shown = {"input-format", "FORMAT", TABLES | DOCUMENTS,
               .help = "such as csv, jsonl, json or yaml; by default the extension tells"},
     .field = "views/format"},
    {.shown = {"delimiter", "CHARACTER", TABLES,
               .help = "what separates cells, or whitespace; by default the header tells"},
     .field = "views/delimiter"},
    {.shown = {"comment", "CHARACTER", TABLES, .help = "skip lines that start with it"},
     .field = "views/comment"},
    {.shown = {"encoding", "NAME", TABLES | DOCUMENTS,
               .help = "such as windows-1252; default UTF-8"},
     .field = "views/encoding"},
    {.shown = {"decimal", "CHARACTER", TABLES, .help = "the decimal mark"},
     .field = "views/decimal"},
    {.shown = {"thousands", "CHARACTER", TABLES, .help = "the mark that groups digits"},
     .field = "views/thousands"},
    {.shown = {"date-format", "FORMAT", TABLES,
               .help = "as for strptime, or excel, epoch, epoch_ms or epoch_us; default ISO 8601"},
     .field = "views/date_format"},
    {.shown = {"blanks", "TEXT,...", TABLES,
               .help = "spellings of blank besides the empty cell, such as NA"},
     .use = USE_LIST,
     .form = FORM_BLANKS,
     .field = "views/blanks"},
    {.shown = {"pointer", "POINTER", DOCUMENTS | TABLES,
               .help = "the part of each JSON file to read, such as /data"},
     .field = "views/pointer"},

    {.shown = {"format", "text|json|markdown|html|junit", EVERY & ~MIGRATE,
               .help = "what goes to standard output; default text", .heading = "Output"}},
    {.shown = {"report", "FILE", REPORTING,
               .help = "also write a .json, .md, .html or .xml report, or every finding as .csv"},
     .use = USE_REPEATED},
    {.shown = {"out", "FILE", CHECK | GLUE | MIGRATE,
               .help = "where the part, the glued whole or the new problem goes"}},
    {.shown = {"verbatim", NULL, GLUE,
               .help = "do not guard CSV text that a spreadsheet would run as a formula"}},
    {.shown = {"generators", NULL, COHOMOLOGY,
               .help = "list representative cocycles, over a field"}},
    {.shown = {"save-problem", "FILE", COMPARING,
               .help = "write the problem file that says the same"}},
    {.shown = {"write-baseline", "FILE", CHECKING | MERGE, .help = "record every obstruction"}},
    {.shown = {"name", "NAME", COMPARING, .help = "what reports and baselines call this check"}},
    {.shown =
         {"reference", "VIEW", CHECKING | MERGE,
          .help =
              "blame the views that differ from this one (a name or number), not the minority"}},
    {.shown = {"keep-going", NULL, CHECKING,
               .help = "write reports though some problems could not be checked"}},
    {.shown = {"max-findings", "N|all", REPORTING,
               .help = "how many obstructions to list; default 100"}},
    {.shown = {"witnesses", "N|all", REPORTING,
               .help = "how many compared claims to list; default 100"}},
    {.shown = {"digest", "sha256|xxh128", RUNNING,
               .help = "how reports identify inputs; default xxh128, and sha256 for version 1"}},
    {.shown = {"no-digest", NULL, REPORTING,
               .help = "do not hash the inputs, as every format but text and CSV does"}},
    {.shown = {"timings", NULL, REPORTING, .help = "give the time of each stage"}},

    {.shown = {"threads", "N", REPORTING, .help = "default one for each processor that it may use",
               .heading = "The machine"}},
    {.shown = {"memory", "SIZE", RUNNING,
               .help = "such as 512M; larger tables spill to TMPDIR; default the machine's or its "
                       "cgroup's"}},
    {.shown = {"checkpoint", "FOLDER", CHECK,
               .help = "keep finished parts there, and resume from them"}},
    {.shown = {"backend", "auto|cpu|hip", REPORTING,
               .help = "auto (the default) uses a GPU where it should win; hip fails without one"}},
    {.shown = {"oracle", "full|sample", RUNNING,
               .help = "how much of a GPU's work the CPU repeats; default full"}},
    {.shown = {"instruction-set", "auto|portable|avx2|avx512|neon", RUNNING,
               .help = "the CPU code to use; results never depend on it"}},
    {.shown = {"arch", "ARCH", KERNELS,
               .help = "what `build` compiles for, such as gfx90a or sm_90"}},
    {.shown = {"all", NULL, KERNELS, .help = "make `prune` empty the store"}},

    {.shown = {"help", NULL, EVERY, .help = "or -h: show this help", .heading = "Help"}},
};

const size_t OPTION_COUNT = sizeof OPTION_ROWS / sizeof *OPTION_ROWS;

const shf_command *shf_command_at(size_t index) {
    return index < COMMAND_COUNT ? &COMMAND_ROWS[index].shown : NULL;
}

const shf_option *shf_option_at(size_t index) {
    return index < OPTION_COUNT ? &OPTION_ROWS[index].shown : NULL;
}

const char *option_field(const option_row *option, file_content content) {
    if (content == FILE_UNKNOWN || !option_applies(option, COMMAND_FOR_CONTENT[content])) {
        return NULL;
    }
    return content == FILE_ARRAYS && option->array_field != NULL ? option->array_field
                                                                 : option->field;
}

const option_row *option_named(const char *name) {
    for (const option_row *option = OPTION_ROWS; option < OPTION_ROWS + OPTION_COUNT; option++) {
        const char *known = option->shown.name;
        size_t i = 0;
        while (known[i] != '\0' && known[i] == (name[i] == '_' ? '-' : name[i])) {
            i++;
        }
        if (known[i] == '\0' && name[i] == '\0') {
            return option;
        }
    }
    return NULL;
}
