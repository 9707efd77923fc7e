// Names the wrappings in which profiles are sent, and says how to take them off.
#include <stallscope/unread.hpp>

namespace stallscope::archive {
namespace {

using namespace std::string_view_literals;

struct Wrapping {
    std::size_t offset;
    std::string_view magic;
    std::string_view message;
};

constexpr std::array<Wrapping, 7> wrappings{{
    {257, "ustar\0"sv, "this is a tar archive; unpack it with tar -xf, and give the folder"},
    {257, "ustar  \0"sv, "this is a tar archive; unpack it with tar -xf, and give the folder"},
    {0, "PK\x03\x04", "this is a zip archive; unpack it with unzip, and give the folder"},
    {0, "\xfd\x37zXZ\0"sv,
     "this is compressed with xz; unpack it with unxz or tar -xf (gzip and zstd are read as they are)"},
    {4, "1AY&SY",
     "this is compressed with bzip2; unpack it with bunzip2 or tar -xf (gzip and zstd are read as they are)"},
    {0, "7z\xbc\xaf\x27\x1c", "this is a 7-Zip archive; unpack it with 7z x, and give the folder"},
    {0, "Rar!\x1a\x07", "this is a RAR archive; unpack it with unrar x, and give the folder"},
}};

class ArchiveReader : public Reader {
public:
    static Spec spec() {
        return {.name = "archive", .help = "Reads nothing: names archives, and says how to unpack them"};
    }

    static Match recognise(const Probe& probe) {
        if (probe.bytes.starts_with("PK\x03\x04") && contains(probe.bytes, "xl/workbook")) {
            return unread("this is a spreadsheet; save the sheet as CSV, and give that");
        }
        if (probe.bytes.starts_with("version https://git-lfs")) {
            return unread("this is only Git LFS's pointer to the file; fetch that with git lfs pull");
        }
        for (const auto& [offset, magic, message] : wrappings) {
            if (probe.bytes.size() > offset && probe.bytes.substr(offset).starts_with(magic)) {
                return unread(message);
            }
        }
        return Match::unknown;
    }

    void read(Context& /*context*/, const std::string& path) override {
        throw InputError(path, "archives are not read; unpack it, and give the folder");
    }
};

} // namespace
} // namespace stallscope::archive

STALLSCOPE_PLUGINS(stallscope::archive::ArchiveReader)
