//===- Statements.cpp - Where a barrier can be written --------------------===//

#include "Statements.h"
#include "Names.h"
#include "kernel/Frontend/Clsl.h"
#include "kernel/Frontend/Miri.h"
#include "kernel/Frontend/SPIRV.h"
#include "llvm/Support/ConvertUTF.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::editor;

//===----------------------------------------------------------------------===//
// Finding
//===----------------------------------------------------------------------===//

/// Skips comments and the preprocessor's lines too.
static StringRef skipBlanks(StringRef text) {
  for (;;) {
    text = text.ltrim();
    if (text.starts_with("//") || text.starts_with("#"))
      text = text.substr(text.find('\n'));
    else if (text.consume_front("/*"))
      text = text.split("*/").second;
    else
      return text;
  }
}

static bool startsWithWord(StringRef text, StringRef word) {
  return text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }) ==
         word;
}

/// glslang tells only lines, so the statements of GLSL and HLSL are found from
/// their punctuation. The lone body of an `if` or a loop is none: what is put
/// beside it would take its place.
static std::vector<TextRange> findBracedStatements(StringRef text) {
  struct Block {
    std::optional<size_t> statement;
    unsigned parentheses = 0;
  };
  std::vector<TextRange> statements;
  SmallVector<Block> blocks(1);
  for (StringRef rest = skipBlanks(text); !rest.empty();) {
    size_t offset = text.size() - rest.size();
    char character = rest.front();
    rest = skipBlanks(rest.drop_front());
    if (character == '}' && blocks.size() > 1)
      blocks.pop_back();
    Block &block = blocks.back();
    size_t begin = block.statement.value_or(offset);
    block.statement = begin;
    block.parentheses += (character == '(') - (character == ')');
    bool goesOn =
        block.parentheses != 0 || startsWithWord(rest, "else") ||
        (character == '}' && startsWithWord(text.substr(begin), "do"));
    if (character == '{') {
      blocks.emplace_back();
    } else if ((character == ';' || character == '}') && !goesOn) {
      if (blocks.size() > 1)
        statements.push_back({begin, offset + 1});
      block.statement.reset();
    }
  }
  return statements;
}

std::vector<TextRange> editor::findStatements(const Document &document,
                                              const ImportOptions &options) {
  const Language &language = *document.language;
  std::vector<TextRange> statements =
      language.import == importGLSL || language.import == importHLSL
          ? findBracedStatements(document.text.getSource())
          : indexText(document.text, language, options).getStatements().vec();
  llvm::sort(statements, [](TextRange left, TextRange right) {
    return std::tie(left.begin, right.end) < std::tie(right.begin, left.end);
  });
  statements.erase(llvm::unique(statements), statements.end());
  return statements;
}

//===----------------------------------------------------------------------===//
// Spelling
//===----------------------------------------------------------------------===//

SmallVector<StringRef> editor::spellFences(const Language &language,
                                           Spaces spaces) {
  bool isLisp = language.import == importClsl;
  SmallVector<StringRef> fences;
  if (language.import == importHLSL &&
      bitEnumContainsAny(spaces, Spaces::Storage | Spaces::Image))
    fences.push_back("DeviceMemoryBarrier();");
  if (!isLisp && language.import != importGLSL)
    return fences;
  if (bitEnumContainsAny(spaces, Spaces::Storage))
    fences.push_back(isLisp ? "(memory-barrier-buffer)"
                            : "memoryBarrierBuffer();");
  if (bitEnumContainsAny(spaces, Spaces::Image))
    fences.push_back(isLisp ? "(memory-barrier-image)"
                            : "memoryBarrierImage();");
  return fences;
}

SmallVector<StringRef> editor::spellBarrier(const Language &language,
                                            Spaces spaces) {
  SmallVector<StringRef> statements = spellFences(language, spaces);
  statements.push_back(language.import == importMiri   ? "kernel.barrier()"
                       : language.import == importClsl ? "(barrier)"
                       : language.import == importGLSL
                           ? "barrier();"
                           : "GroupMemoryBarrierWithGroupSync();");
  return statements;
}

//===----------------------------------------------------------------------===//
// Inserting
//===----------------------------------------------------------------------===//

/// Blanks that reach as far as `statement` stands in. Lisp aligns forms
/// wherever the first one starts; other languages give none within a line.
static std::optional<std::string> getIndentation(const Document &document,
                                                 TextRange statement) {
  const Text &text = document.text;
  StringRef margin =
      text.slice({text.getLine(statement.begin).begin, statement.begin});
  if (!margin.trim().empty() && document.language->import != importClsl)
    return std::nullopt;
  std::string blanks;
  for (size_t at = 0; at < margin.size();
       at += llvm::getNumBytesForUTF8(margin[at]))
    blanks += margin[at] == '\t' ? '\t' : ' ';
  return blanks;
}

static StringRef getCommentStart(const Document &document) {
  return document.language->import == importClsl ? ";" : "//";
}

/// The start of the comments right above the line that starts at `offset`.
static size_t skipCommentsAbove(const Document &document, size_t offset) {
  const Text &text = document.text;
  while (offset != 0) {
    TextRange above = text.getLine(offset - 1);
    if (!text.slice(above).ltrim().starts_with(getCommentStart(document)))
      break;
    offset = above.begin;
  }
  return offset;
}

Insertion editor::insertBefore(const Document &document, TextRange neighbour,
                               ArrayRef<StringRef> statements) {
  const Text &text = document.text;
  std::optional<std::string> indentation = getIndentation(document, neighbour);
  if (!indentation)
    return {neighbour.begin, llvm::join(statements, " ") + " "};
  std::string lineEnd = text.getLineEnd(neighbour.begin).str();
  std::string lines = llvm::join(statements, lineEnd + *indentation) + lineEnd;
  size_t lineStart = text.getLine(neighbour.begin).begin;
  if (text.slice({lineStart, neighbour.begin}) == *indentation)
    return {skipCommentsAbove(document, lineStart), *indentation + lines};
  return {neighbour.begin, lines + *indentation};
}

Insertion editor::insertAfter(const Document &document, TextRange neighbour,
                              ArrayRef<StringRef> statements) {
  const Text &text = document.text;
  std::optional<std::string> indentation = getIndentation(document, neighbour);
  if (!indentation)
    return {neighbour.end, " " + llvm::join(statements, " ")};
  // A comment stays with the statement that it follows.
  size_t lineEnd = text.getLine(neighbour.end).end;
  StringRef rest = text.slice({neighbour.end, lineEnd}).trim();
  bool isLast = rest.empty() || rest.starts_with(getCommentStart(document)) ||
                (rest.starts_with("/*") && rest.find("*/") + 2 == rest.size());
  Insertion insertion = {isLast ? lineEnd : neighbour.end};
  for (StringRef statement : statements)
    insertion.text +=
        (text.getLineEnd(neighbour.end) + *indentation + statement).str();
  return insertion;
}
