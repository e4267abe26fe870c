//===- Diagnostics.cpp - Show diagnostics with their source ---------------===//

#include "kernel/Driver/Diagnostics.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "llvm/Support/Unicode.h"

using namespace mlir;
using namespace mlir::kernel;

/// Of a longer line, only this many bytes on each side of the place are shown.
constexpr size_t maxContext = 160;

static bool continuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

static size_t countCharacters(StringRef text) {
  return text.size() - llvm::count_if(text, continuesCharacter);
}

static size_t getWidth(StringRef text) {
  int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width < 0 ? countCharacters(text) : width;
}

/// Tabs become spaces, so that the mark lines up, and so do other controls.
static std::string makePrintable(StringRef text) {
  std::string printable = text.str();
  for (char &byte : printable)
    if (static_cast<unsigned char>(byte) < ' ' || byte == '\x7f')
      byte = ' ';
  return printable;
}

static void printExcerpt(raw_ostream &text, unsigned line, StringRef before,
                         StringRef span, StringRef after) {
  std::string lead = makePrintable(
      before.take_back(maxContext).drop_while(continuesCharacter));
  std::string rest = (span + after).str();
  size_t end = std::min(rest.size(), maxContext);
  while (end < rest.size() && continuesCharacter(rest[end]))
    ++end;
  rest = makePrintable(StringRef(rest).take_front(end));
  std::string number = llvm::formatv("{0,5}", line);
  text << number << " | " << lead << rest << '\n';
  text.indent(number.size()) << " | ";
  text.indent(getWidth(lead)).changeColor(raw_ostream::GREEN, /*Bold=*/true);
  size_t width = getWidth(StringRef(rest).take_front(span.size()));
  text << '^' << std::string(std::max<size_t>(width, 1) - 1, '~');
  text.resetColor() << '\n';
}

static void printSeverity(raw_ostream &text, DiagnosticSeverity severity) {
  auto [word, colour] = severity == DiagnosticSeverity::Error
                            ? std::pair("error: ", raw_ostream::RED)
                        : severity == DiagnosticSeverity::Warning
                            ? std::pair("warning: ", raw_ostream::MAGENTA)
                            : std::pair("note: ", raw_ostream::CYAN);
  (text.changeColor(colour, /*Bold=*/true) << word).resetColor();
}

DiagnosticPrinter::DiagnosticPrinter(MLIRContext *context,
                                     llvm::SourceMgr &source,
                                     raw_ostream &stream,
                                     bool warningsAreErrors)
    : ScopedDiagnosticHandler(context), source(source), stream(stream),
      warningsAreErrors(warningsAreErrors) {
  setHandler([this](Diagnostic &diagnostic) { print(diagnostic); });
}

/// Gives a null string if the text is not at hand.
StringRef DiagnosticPrinter::getSourceLine(FileLineColRange position) {
  unsigned buffer = 1;
  while (buffer <= source.getNumBuffers() &&
         source.getMemoryBuffer(buffer)->getBufferIdentifier() !=
             position.getFilename())
    ++buffer;
  if (buffer > source.getNumBuffers() || position.getStartLine() == 0)
    return {};
  const llvm::MemoryBuffer *file = source.getMemoryBuffer(buffer);
  const char *start =
      source.FindLocForLineAndColumn(buffer, position.getStartLine(), 1)
          .getPointer();
  if (!start)
    return {};
  return StringRef(start, file->getBufferEnd() - start)
      .split('\n')
      .first.rtrim('\r');
}

void DiagnosticPrinter::printOne(raw_ostream &text, Location location,
                                 DiagnosticSeverity severity,
                                 StringRef message) {
  FileLineColRange position = getPosition(location);
  StringRef line = position ? getSourceLine(position) : StringRef();
  size_t start = position ? std::max(position.getStartColumn(), 1U) - 1 : 0;
  StringRef before = line.take_front(start), rest = line.substr(start);
  if (position)
    text << position.getFilename().getValue() << ':' << position.getStartLine()
         << ':' << (line.data() ? countCharacters(before) : start) + 1 << ": ";
  else if (source.getNumBuffers() != 0)
    text << source.getMemoryBuffer(1)->getBufferIdentifier() << ":1:1: ";
  printSeverity(text, severity);

  OriginAttr origin = getOrigin(location);
  bool isOwned = severity != DiagnosticSeverity::Note &&
                 severity != DiagnosticSeverity::Remark && origin &&
                 !origin.getOwner().empty();
  if (isOwned)
    text << "In " << origin.getOwner() << ": ";
  text << message << '\n';
  if (isOwned)
    text << "  in: " << origin.getForm() << '\n';
  if (!line.data())
    return;
  StringRef span = position.getEndLine() > position.getStartLine()
                       ? rest
                       : rest.take_front(position.getEndColumn() -
                                         position.getStartColumn());
  printExcerpt(text, position.getStartLine(), before, span,
               rest.substr(span.size()));
}

void DiagnosticPrinter::print(Diagnostic &diagnostic) {
  constexpr size_t maxCallsShown = 8;
  DiagnosticSeverity severity = diagnostic.getSeverity();
  if (severity == DiagnosticSeverity::Warning && warningsAreErrors)
    severity = DiagnosticSeverity::Error;
  sawError |= severity == DiagnosticSeverity::Error;

  std::string whole;
  llvm::raw_string_ostream text(whole);
  const char *noColour = std::getenv("NO_COLOR");
  text.enable_colors(stream.is_displayed() && !(noColour && *noColour));
  printOne(text, diagnostic.getLocation(), severity, diagnostic.str());
  SmallVector<Location> calls = getCallSites(diagnostic.getLocation());
  for (Location call : ArrayRef(calls).take_front(maxCallsShown))
    printOne(text, call, DiagnosticSeverity::Note, "called from here");
  for (Diagnostic &note : diagnostic.getNotes())
    printOne(text, note.getLocation(), DiagnosticSeverity::Note, note.str());
  if (printed.insert(whole).second)
    stream << whole;
}
