# The systems look for the libraries where an installed tree has them, so the
# build folder gets a copy in the same place.
set(sources
  cl-gfx.asd clsl.asd kernelc.asd
  clsl/compiler.lisp clsl/definitions.lisp clsl/expand.lisp clsl/package.lisp
  clsl/program.lisp clsl/splice.lisp clsl/verdicts.lisp
  gfx/commands.lisp gfx/devices.lisp gfx/halves.lisp gfx/objects.lisp
  gfx/package.lisp gfx/pipelines.lisp gfx/resources.lisp
  foreign.lisp run.lisp)
foreach(source IN LISTS sources)
  configure_file(${source}
    ${PROJECT_BINARY_DIR}/share/common-lisp/source/kernelc/${source} COPYONLY)
endforeach()
