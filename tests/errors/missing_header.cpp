#include <ec/bundle.hpp>
#include "gone.hpp"
// error 2:10: 'gone.hpp' file not found
