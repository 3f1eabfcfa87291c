/* What the tools remember of their user, in $XDG_CONFIG_HOME/tephra/tools.ini. The file is read
 * each time, because other tools write it too. */
#pragma once

#include <glib.h>

/* NULL if it is not set. */
char *tp_preference(const char *key);
void tp_preference_set(const char *key, const char *value);

/* The folders of the projects that were opened, the latest first. Never NULL. */
GStrv tp_recent_projects(void);
void tp_recent_projects_add(const char *folder);
void tp_recent_projects_remove(const char *folder);
