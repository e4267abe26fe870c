//===- Locator.cpp - Where an instruction came from -----------------------===//

#include "Locator.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;

std::string reader::makeName(StringRef text) {
  constexpr size_t maxLength = 1024;
  std::string name = text.take_front(maxLength).str();
  std::ranges::replace_if(
      name, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '_');
  return llvm::json::isUTF8(name) ? name : llvm::json::fixUTF8(name);
}

void Locator::addFile(Id id, StringRef name, StringRef text) {
  // For an old version, glslang puts its flags in comments before the text.
  if (text.starts_with("// OpModuleProcessed"))
    text = text.split("#line 1\n").second;
  files[lastFile = id] = {makeName(name), text.str()};
  if (!mainName.empty() && name == mainName)
    files[id] = {fileName.str(), "", texts.getMainFileID()};
}

void Locator::continueFile(StringRef text) { files[lastFile].text += text; }

Location Locator::locate(File &file, uint32_t line) {
  if (file.buffer == 0 && !file.text.empty())
    file.buffer =
        texts.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(
                                     std::exchange(file.text, {}), file.name),
                                 SMLoc());
  const char *start =
      file.buffer == 0
          ? nullptr
          : texts.getBufferInfo(file.buffer).getPointerForLineNumber(line);
  auto name = StringAttr::get(context, file.name);
  if (!start)
    return FileLineColLoc::get(name, line, 1);
  // Only the line is known, so all of it is marked.
  constexpr size_t maxMarked = 256;
  StringRef text(start,
                 texts.getMemoryBuffer(file.buffer)->getBufferEnd() - start);
  text = text.take_front(maxMarked).split('\n').first.rtrim();
  return FileLineColRange::get(
      name, line, text.size() - text.ltrim().size() + 1, text.size() + 1);
}

Location Locator::locate(const Instruction &instruction) {
  if (instruction.position < lines.size() && hasLine(instruction)) {
    auto [file, line] = lines[instruction.position];
    if (auto found = files.find(file);
        found != files.end() && !found->second.name.empty())
      return locate(found->second, line);
  }
  // Whoever gave us source has never seen the instructions.
  if (!mainName.empty())
    return FileLineColLoc::get(context, fileName, 1, 1);
  if (disassembly.name.empty())
    disassembly = {fileName.str(), disassemble(binary)};
  return locate(disassembly, Binary::headerWords + 1 + instruction.position);
}

void Locator::fail(Location location, const Twine &message) {
  if (!std::exchange(failed, true))
    emitError(location, message);
}
