"""Small sources for the tests of subjects and searches."""

from deepweb_spiders.integrate.rows import Row
from deepweb_spiders.integrate.schema.model import Source
from tests.support.forms import interface_in


def box(label, name):
    return f'<p><label>{label} <input name="{name}"></label></p>'


def menu(label, name, *options, neutral="Any"):
    listed = "".join(f'<option value="{n}">{text}</option>' for n, text in enumerate(options, 1))
    first = f'<option value="">{neutral}</option>' if neutral else ""
    return f'<p><label>{label} <select name="{name}">{first}{listed}</select></label></p>'


def pair(label, name, kind="text"):
    low, high = (f'<input type="{kind}" name="{name}_{end}">' for end in ("min", "max"))
    return f"<p><label>{label} {low}</label> to {high}</p>"


def form(*questions):
    return f'<form action="/results">{"".join(questions)}<button>Search</button></form>'


def source(name, *questions, text="", rows=()):
    url = f"http://{name}.example/"
    return Source(name, url, interface_in(form(*questions), url), text, rows)


def book_rows(name, books, title="title", author="author", subject="subject", price="price"):
    return [
        Row(
            name,
            f"{name}/{book.id}",
            {
                title: book.title,
                author: book.author,
                subject: book.subject,
                price: f"${book.price}",
            },
            {price: {"amount": book.price, "currency": "USD"}},
            book.title,
        )
        for book in books
    ]
