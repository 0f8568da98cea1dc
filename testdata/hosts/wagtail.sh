#!/bin/bash
# Wagtail's admin (conda-forge): a sidebar and menus drawn by scripts, on its stock project. Check outcomes in $RUN/db.sqlite3.
. "$(dirname "$0")/common.sh"
P=$GROUND/apps/wagtail
[ -x "$P/bin/wagtail" ] || provide "$P" wagtail=7.3.1
fresh wagtail
cd "$RUN"; PY=$P/bin/python
"$P/bin/wagtail" start host . >setup.log
cat >host/settings/local.py <<'PYEOF'
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
PYEOF
[ -z "$SCRIPT_SRC" ] || cat >home/wagtail_hooks.py <<PYEOF
from wagtail import hooks
hooks.register("insert_global_admin_js", lambda: '<script src="$SCRIPT_SRC"></script>')
PYEOF
"$PY" manage.py migrate >>setup.log
"$PY" manage.py shell >>setup.log <<PYEOF
from django.contrib.auth.models import User
from home.models import HomePage
from wagtail.contrib.redirects.models import Redirect
admin = User.objects.create_superuser("$ADMIN", "admin@example.test", "$PASSWORD", first_name="Ground", last_name="Admin")
for first, last in (("Paula", "Kowalski"), ("Daniel", "Okafor"), ("Lena", "Brandt")):
    User.objects.create_user((first[0] + last).lower(), f"{last.lower()}@example.test", first_name=first, last_name=last)
home = HomePage.objects.get()
for title in ("About us", "Opening hours", "Jobs", "Press"):
    revision = home.add_child(instance=HomePage(title=title, live=False, owner=admin)).save_revision(admin)
    if title != "Jobs": revision.publish(admin)
Redirect.add_redirect("/imprint", "https://example.org/legal")
PYEOF
launch /admin/login/ "$PY" manage.py runserver --noreload 127.0.0.1:$PORT
finish
