from django.contrib import admin

from .models import Author, Book, Genre, Note


@admin.register(Author, Genre)
class NamedAdmin(admin.ModelAdmin):
    search_fields = ["name"]
    ordering = ["name"]


class NoteInline(admin.TabularInline):
    model = Note
    extra = 0


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ["title", "author", "published", "on_loan"]
    list_editable = ["on_loan"]
    list_filter = ["on_loan", "genres"]
    search_fields = ["title"]
    prepopulated_fields = {"slug": ["title"]}
    autocomplete_fields = ["author"]
    filter_horizontal = ["genres"]
    inlines = [NoteInline]
