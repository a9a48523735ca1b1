# Reading and following a plan is part of the runtime.
plan_sources = files('arrange.cpp', 'curve.cpp', 'files.cpp', 'format.cpp', 'loaded.cpp')
cpp.has_header('nlohmann/json.hpp', required: true)
