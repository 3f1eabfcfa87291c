/* The start page, which shows while there is no game: why not, and what can be done next. */
#pragma once

#include "connection.h"

#include <adwaita.h>

#define TP_TYPE_CONNECTION_PAGE (tp_connection_page_get_type())
G_DECLARE_FINAL_TYPE(TpConnectionPage, tp_connection_page, TP, CONNECTION_PAGE, AdwBin)

TpConnectionPage *tp_connection_page_new(TpConnection *connection);
