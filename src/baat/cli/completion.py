import click

from baat.cli.group import Command


@click.command(cls=Command)
@click.argument(
    "shell", type=click.Choice(["bash", "zsh", "fish", "powershell"], case_sensitive=False)
)
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that lets Tab complete commands.

    Put one of these lines in your shell's start-up file.

    \b
    eval "$(baat completion bash)"
    eval "$(baat completion zsh)"
    baat completion fish | source
    baat completion powershell | Out-String | Invoke-Expression
    """
    from click.shell_completion import get_completion_class

    if not (script := get_completion_class(shell)):
        raise click.ClickException(f"{shell} needs click 8.5. Run: pip install --upgrade click")
    click.echo(script(ctx.find_root().command, {}, "baat", "_BAAT_COMPLETE").source())
