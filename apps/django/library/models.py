from django.db import models


class Author(models.Model):
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class Genre(models.Model):
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class Book(models.Model):
    title = models.CharField(max_length=100)
    slug = models.SlugField()
    author = models.ForeignKey(Author, models.CASCADE)
    genres = models.ManyToManyField(Genre, blank=True)
    published = models.DateField(blank=True, null=True)
    on_loan = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.title


class Note(models.Model):
    book = models.ForeignKey(Book, models.CASCADE)
    text = models.CharField(max_length=200)

    def __str__(self) -> str:
        return self.text
