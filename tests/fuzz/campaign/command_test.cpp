#include "tests/cli/real_machine.hpp"
