from poque.runtime.process.credentials import (
    DIRECTOR_TOKEN_FILE,
    credentials_file,
    provision,
    read_credentials,
    token_hash,
)


def test_deleting_a_credential_replaces_that_one_alone(tmp_path):
    def read(name):
        return read_credentials(credentials_file(tmp_path, name))

    provision(tmp_path)
    table, dealer, director = read("table"), read("dealer"), (tmp_path / DIRECTOR_TOKEN_FILE).read_text()
    credentials_file(tmp_path, "table").unlink()
    provision(tmp_path)
    assert token_hash(table.token) in dealer.callers
    assert token_hash(table.token) not in read("dealer").callers
    assert token_hash(read("table").token) in read("dealer").callers
    assert (read("dealer").token, (tmp_path / DIRECTOR_TOKEN_FILE).read_text()) == (dealer.token, director)
