//===- Recorder.h - The files of a recording --------------------*- C++ -*-===//
//
// `kernelc record` names the folders in the environment. Each file is replaced
// whole as soon as there is news, since an application may end in any way. What
// goes wrong is a warning, and never the application's fault.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_LAYER_RECORDER_H
#define KERNEL_RUNTIME_LAYER_RECORDER_H

#include <nlohmann/json.hpp>

#include <memory>
#include <set>
#include <string>

namespace kernel::runtime::layer {

using Json = nlohmann::ordered_json;

/// One distinct compute pipeline, however many times it is made.
class Recorded {
public:
  /// `description` has the keys that tell two pipelines of one module apart.
  Recorded(const std::string &code, Json description);

  /// The same from run to run.
  const std::string &getName() const { return name; }
  /// Writes the module and its description, and counts it.
  void save(const std::string &code);
  /// The module that the user wants in its place; or nothing.
  std::string findReplacement() const;
  void countAsReplaced() const;
  void addDispatch(Json dispatch);

private:
  void writeDescription() const;

  std::string name;
  Json description;
  /// The overlaps of the dispatches that were kept.
  std::set<std::string> overlaps;
};

} // namespace kernel::runtime::layer

#endif // KERNEL_RUNTIME_LAYER_RECORDER_H
