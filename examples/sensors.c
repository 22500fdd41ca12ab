/* Two thermometers report in different units. Builds the site in memory and checks it. */
#include <sheafcheck.h>

#include <stdio.h>
#include <stdlib.h>

static bool build_site(shf_problem **site, shf_error *error) {
    const char *scale[] = {"5/9"};
    const char *offset[] = {"-160/9"};
    const char *celsius[] = {"21.5"};
    const char *fahrenheit[] = {"71.6"};
    return shf_problem_create("site", site, error) == SHF_OK &&
           shf_site_add_open(*site, "wall", error) == SHF_OK &&
           shf_site_add_open(*site, "window", error) == SHF_OK &&
           shf_site_add_open(*site, "room", error) == SHF_OK &&
           shf_site_add_matrix_map(*site, "to_celsius", 1, 1, scale, offset, error) == SHF_OK &&
           shf_site_add_restriction(*site, "wall", "room", NULL, error) == SHF_OK &&
           shf_site_add_restriction(*site, "window", "room", "to_celsius", error) == SHF_OK &&
           shf_site_set_section(*site, "wall", celsius, 1, error) == SHF_OK &&
           shf_site_set_section(*site, "window", fahrenheit, 1, error) == SHF_OK;
}

static void print_findings(shf_result *result) {
    const shf_field *finding = shf_field_first(shf_result_field(result, "obstructions"));
    for (; finding != NULL; finding = shf_field_next(finding)) {
        const char *open =
            shf_field_text(shf_field_get(shf_field_get(finding, "at"), "open"), NULL);
        const char *gap = shf_field_text(shf_field_get(finding, "gap"), NULL);
        if (open != NULL && gap != NULL) {
            printf("the views of \"%s\" differ by %s\n", open, gap);
        }
    }
}

int main(void) {
    shf_error error = {SHF_FAILED, "out of memory"};
    shf_problem *site = NULL;
    shf_result *result = NULL;
    shf_context *context = shf_context_create();
    bool ok = context != NULL && build_site(&site, &error) &&
              shf_check(context, site, &result, &error) == SHF_OK;
    if (ok) {
        print_findings(result);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    shf_result_destroy(result);
    shf_problem_destroy(site);
    shf_context_destroy(context);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
