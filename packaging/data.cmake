# The files that go with the program, in an install and in a wheel. `data` is their folder.
# They keep the names that they have in the source tree, so the manual's paths and links hold.
install(FILES README.md DESTINATION ${data})
install(DIRECTORY configs docs DESTINATION ${data} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY examples DESTINATION ${data}
        PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE PATTERN runs EXCLUDE)
install(DIRECTORY jobs DESTINATION ${data} PATTERN install.sh EXCLUDE PATTERN __pycache__ EXCLUDE
        REGEX "/local\\.sh$|\\.sbatch$" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
        GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(DIRECTORY analysis/notebooks DESTINATION ${data}/analysis
        FILES_MATCHING PATTERN *.ipynb PATTERN .ipynb_checkpoints EXCLUDE PATTERN runs EXCLUDE)
