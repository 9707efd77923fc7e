// parse_configs FOLDER FILE...: the build's tool for documents/parsed_configs.hpp.
#include "cli/messages.hpp"
#include "documents/parsed_configs.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "plugins/services.hpp"

int main(int argc, char** argv) {
    using namespace stallscope::host;
    services();
    const ss_status status = stallscope::detail::guarded([&] {
        Outputs outputs;
        for (int at = 2; at < argc; ++at) {
            InputFile file(argv[at], {.text = true});
            const std::string_view yaml = file.rest();
            outputs.open(std::string(argv[1]) + "/" + parsed_copy_name(yaml))
                .write(parsed_copy_of(*read_yaml(yaml, argv[at])));
        }
        outputs.publish();
    });
    if (status != SS_OK) {
        print_message("error", last_error().place, last_error().message);
    }
    return status;
}
