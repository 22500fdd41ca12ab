#include "hip/commands/commands.h"
#include "hip/driver.h"
#include "hip/store/store.h"

enum {
    MEBIBYTE = 1 << 20
};

void reply_say(reply *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_add_printable(&out->words, arena_format_list(&out->pool, format, arguments));
    va_end(arguments);
    buffer_add_char(&out->words, '\n');
}

static void add_problem(reply *out, datum *record, const char *part, const shf_error *cause) {
    /* That would be no fact about the machine's devices, so it fails the answer. */
    out->pool.failed |= strcmp(cause->message, "out of memory") == 0;
    datum_add_string(&out->pool, record, "problem", cause->message);
    reply_say(out, "  %-10s%s", part, cause->message);
}

static bool describe_device(reply *out, const driver *api, int ordinal, datum *record) {
    device_facts facts;
    shf_error cause;
    platform vendor = api->vendor;
    datum_add_integer(&out->pool, record, "ordinal", ordinal);
    if (!driver_describe(api, ordinal, &facts, &cause) ||
        !platform_of_arch(facts.arch, &vendor, &cause)) {
        add_problem(out, record, "device", &cause);
        return false;
    }
    datum_add_string(&out->pool, record, "name", facts.name);
    datum_add_string(&out->pool, record, "arch", facts.arch);
    datum_add_count(&out->pool, record, "memory", facts.memory);
    datum_add_count(&out->pool, record, "bandwidth", facts.bandwidth);
    datum_add_integer(&out->pool, record, "multiprocessors", facts.multiprocessors);
    reply_say(out, "  device %-3d%s, %s, %zu MiB, %d multiprocessors", ordinal, facts.name,
              facts.arch, facts.memory / MEBIBYTE, facts.multiprocessors);
    return true;
}

/* Gives whether the first device, which takes all host data, is usable. */
static bool describe_driver(reply *out, platform vendor, datum *parent) {
    datum *record = datum_add_record(&out->pool, parent, "driver");
    datum *devices = datum_add_list(&out->pool, parent, "devices");
    driver api;
    shf_error cause;
    if (!driver_open(&api, vendor, &cause)) {
        add_problem(out, record, "driver", &cause);
        return false;
    }
    datum_add_string(&out->pool, record, "library", api.library_name);
    reply_say(out, "  driver    %s", api.library_name);
    bool usable = describe_device(out, &api, 0, datum_add_record(&out->pool, devices, NULL));
    for (int ordinal = 1; ordinal < api.device_count; ordinal++) {
        describe_device(out, &api, ordinal, datum_add_record(&out->pool, devices, NULL));
    }
    driver_close(&api);
    return usable;
}

static bool describe_compiler(reply *out, platform vendor, datum *parent) {
    datum *record = datum_add_record(&out->pool, parent, "compiler");
    compiler tool;
    shf_error cause;
    if (!compiler_find(&tool, vendor, &cause)) {
        add_problem(out, record, "compiler", &cause);
        return false;
    }
    datum_add_string(&out->pool, record, "path", tool.path);
    datum_add_string(&out->pool, record, "version", tool.version);
    datum_add_string(&out->pool, record, "fingerprint", tool.fingerprint.hex);
    reply_say(out, "  compiler  %s (%s)", tool.path, tool.version);
    return true;
}

void command_devices(reply *out) {
    bool ready[PLATFORM_COUNT];
    datum *platforms = datum_add_list(&out->pool, out->record, "platforms");
    for (platform vendor = 0; vendor < PLATFORM_COUNT; vendor++) {
        datum *record = datum_add_record(&out->pool, platforms, NULL);
        datum_add_string(&out->pool, record, "name", PLATFORM_NAMES[vendor]);
        reply_say(out, "%s", PLATFORM_NAMES[vendor]);
        bool has_device = describe_driver(out, vendor, record);
        ready[vendor] = describe_compiler(out, vendor, record) && has_device;
        datum_add_bool(&out->pool, record, "usable", ready[vendor]);
    }

    kernel_store store;
    store_locate(&store);
    bool has_store = store.folder[0] != '\0';
    datum_add_string(&out->pool, out->record, "store", has_store ? store.folder : NULL);
    reply_say(out, "kernel store: %s", has_store ? store.folder : "none; set SHEAFCHECK_CACHE");

    driver api = {0};
    shf_error cause = {0};
    bool usable = driver_open_any(&api, &cause) && ready[api.vendor];
    datum_add_string(&out->pool, out->record, "chosen", usable ? PLATFORM_NAMES[api.vendor] : NULL);
    if (usable) {
        reply_say(out, "The hip back end uses %s.", PLATFORM_NAMES[api.vendor]);
    } else if (cause.status == SHF_BAD_INPUT) {
        reply_say(out, "No device is usable: %s", cause.message);
    } else {
        reply_say(out, "No device is usable, so checks run on the CPU.");
    }
    driver_close(&api);
}
