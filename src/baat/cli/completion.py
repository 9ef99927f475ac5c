"""The command ``completion``, which prints a script for tab completion in a shell."""

import click

from baat.cli.group import Command

# Click's own script for PowerShell leaves paths with spaces unquoted. This script uses Click's
# protocol for bash instead. It returns no file names, so PowerShell completes those itself.
POWERSHELL = r"""
Register-ArgumentCompleter -Native -CommandName baat -ScriptBlock {
    param($word, $command, $cursor)
    $before = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor })
    $env:COMP_WORDS = (@($before.Extent.Text) + $word) -replace '[\s\\''"]', '_' -join ' '
    $env:COMP_CWORD = $before.Count
    $env:_BAAT_COMPLETE = 'bash_complete'
    try {
        baat | Where-Object { $_ -like 'plain,*' } | ForEach-Object { $_.Substring(6) }
    } finally {
        $env:_BAAT_COMPLETE = $env:COMP_WORDS = $env:COMP_CWORD = $null
    }
}"""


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
    from click.shell_completion import shell_complete

    if shell == "powershell":
        click.echo(POWERSHELL)
    else:
        shell_complete(ctx.find_root().command, {}, "baat", "_BAAT_COMPLETE", f"{shell}_source")
