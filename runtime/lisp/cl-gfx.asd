(defsystem "cl-gfx"
  :description "Buffers, images and compute passes on kernelc's runtime."
  :depends-on ("kernelc")
  :pathname "gfx"
  :serial t
  :components ((:file "package")
               (:file "objects")
               (:file "devices")
               (:file "halves")
               (:file "resources")
               (:file "pipelines")
               (:file "commands")))

(defsystem "cl-gfx/vulkan"
  :description "cl-gfx under the name of its Vulkan back end."
  :depends-on ("cl-gfx"))
