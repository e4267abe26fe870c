//===- Survey.cpp - Several files at once ---------------------------------===//

#include "Verbs.h"
#include "kernel/Explain/Explanation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kernelc;
using mlir::kernel::Verdict;
namespace fs = llvm::sys::fs;
namespace json = llvm::json;

void Survey::add(const mlir::kernel::VerdictStory &verdict) {
  for (Verdict::Kind kind :
       {Verdict::Kind::RaceFree, Verdict::Kind::Race, Verdict::Kind::Unknown})
    totals[getName(kind)] += verdict.kind == kind;
}

void Survey::add(json::Object more, StringRef file) {
  for (json::Value &kernel : *more.getArray("kernels")) {
    (*kernel.getAsObject())["file"] = json::fixUTF8(file);
    document.getArray("kernels")->push_back(std::move(kernel));
  }
}

bool kernelc::isSurvey(const CommandLine &line) {
  return line.files.size() > 1 ||
         ((line.verb == "check" || line.verb == "explain") &&
          fs::is_directory(line.file));
}

/// A folder stands for the sources in it and below it, in the order of their
/// paths.
static Status listSources(const std::string &path,
                          std::vector<std::string> &files) {
  size_t first = files.size();
  if (!fs::is_directory(path)) {
    files.push_back(path);
    return {};
  }
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(path, error, /*follow_symlinks=*/false),
       end;
       entry != end && !error; entry.increment(error))
    if (mlir::kernel::findLanguage(entry->path()) &&
        fs::is_regular_file(entry->path()))
      files.push_back(entry->path());
  if (error)
    return usageError("cannot read '", path, "': ", error.message());
  if (files.size() == first)
    return usageError("'", path, "' has no file that ends in ",
                      mlir::kernel::listExtensions());
  llvm::sort(llvm::drop_begin(files, first));
  return {};
}

static std::string conclude(const CommandLine &line, Survey &found) {
  if (line.format != "json")
    return found.text + "totals: " +
           llvm::join(llvm::map_range(found.totals,
                                      [](const auto &total) {
                                        return llvm::formatv("{0} {1}",
                                                             total.first,
                                                             total.second)
                                            .str();
                                      }),
                      ", ") +
           "\n";
  json::Object totals;
  for (auto [name, count] : found.totals)
    totals[name] = count;
  found.document["totals"] = std::move(totals);
  return llvm::formatv("{0:2}\n", json::Value(std::move(found.document)));
}

int kernelc::survey(const CommandLine &line,
                    llvm::function_ref<int(CommandLine, Survey *)> compile) {
  if (line.format == "html")
    return report(usageError("--format=html shows one file"));
  std::vector<std::string> files;
  for (const std::string &path : line.files)
    if (Status status = listSources(path, files); status.failed())
      return report(std::move(status));
  Survey found;
  found.totals["files"] = files.size();
  found.totals["failed"] = 0;
  found.document =
      line.verb == "check"
          ? toJSON(llvm::ArrayRef<mlir::kernel::VerdictStory>(), "")
          : toJSON(llvm::ArrayRef<mlir::kernel::Explanation>());
  int worst = 0;
  for (const std::string &file : files) {
    CommandLine one = line;
    one.file = file;
    int status = compile(std::move(one), &found);
    found.totals["failed"] += status != 0;
    worst = std::max(worst, status);
  }
  int status = report(writeOutput(line.output.empty() ? "-" : line.output,
                                  conclude(line, found)));
  return std::max(worst, status);
}
