// agent/one_shot/report_command.cc includes humanize.h by this name.
#pragma once

#include "exporters/report/humanize.h"
