(defsystem "kernelc"
  :description "What the bindings to kernelc's two C libraries share."
  :components ((:file "foreign")))
