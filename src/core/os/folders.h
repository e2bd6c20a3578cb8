#ifndef KITH_CORE_OS_FOLDERS_H
#define KITH_CORE_OS_FOLDERS_H

#include "core/base/report.h"

// Makes the folder, and those above it that are missing.
kith_status make_folders(const char *folder, kith_report *report);

#endif
