#include "agent/discovery/naming.h"
