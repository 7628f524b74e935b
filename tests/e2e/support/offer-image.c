// Another program on the desktop. It puts the image that it is given on the clipboard, as a
// screenshot tool does, and its window can be dragged from, as a file in a file manager can.

#include <gtk/gtk.h>

static void give(GtkWidget *widget, GdkDragContext *drag, GtkSelectionData *data, guint info,
                 guint time, gchar **uris) {
  gtk_selection_data_set_uris(data, uris);
}

int main(int argc, char **argv) {
  gtk_init(&argc, &argv);
  GdkPixbuf *image = gdk_pixbuf_new_from_file(argv[1], NULL);
  gtk_clipboard_set_image(gtk_clipboard_get(GDK_SELECTION_CLIPBOARD), image);

  gchar *uris[] = {g_filename_to_uri(argv[1], NULL, NULL), NULL};
  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
  GtkWidget *file = gtk_button_new_with_label("image");
  gtk_drag_source_set(file, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(file);
  g_signal_connect(file, "drag-data-get", G_CALLBACK(give), uris);
  gtk_container_add(GTK_CONTAINER(window), file);
  gtk_window_set_title(GTK_WINDOW(window), "Files");
  gtk_widget_show_all(window);
  gtk_main();
}
