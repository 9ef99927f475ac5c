"""The forms that make or rename an account."""

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from baat.web.models import User


class NameForm(forms.ModelForm):  # type: ignore[type-arg]
    """The name of a new account, or with an ``instance`` a new name for that account."""

    username = UsernameField(
        label=gettext_lazy("Name to sign in with"),
        help_text=gettext_lazy("Letters and digits, without spaces."),
        max_length=150,
    )

    class Meta:
        model = User
        fields = ("username",)

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        others = User.objects.exclude(pk=self.instance.pk).values_list("username", flat=True)
        if name.casefold() in map(str.casefold, others):
            raise forms.ValidationError(_("Someone already has that name."))
        return name


class AccountForm(NameForm, BaseUserCreationForm):  # type: ignore[type-arg]
    """The owner's name, and a password that they choose."""
