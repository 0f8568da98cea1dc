id: django
app: Django administration
origins: ["${DJANGO_ORIGIN:-http://127.0.0.1:8000}"]
