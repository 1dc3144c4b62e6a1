# cmake -S . -B build -Dskerry_DIR="$(skerry about --cmake)" && cmake --build build
cmake_minimum_required(VERSION 3.18)
project(rastrigin C)
find_package(skerry REQUIRED)
skerry_add_plugin(rastrigin rastrigin.c)
