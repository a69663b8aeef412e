import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtk_ledger.text.redact import MAX_COMMAND_CHARS, redact

SECRET = "Zq9hunter2Xv"
# `¤` stands for the secret, and `↵` for a line break.
HIDING_PLACES = r"""
API_KEY=¤ make
export DB_PASSWORD="a ¤"
PGPASSWORD=¤ psql
masterKey=¤ DB_CREDS=¤ SALT=¤ ./start
$env:API_KEY = "¤"
TOKEN+=¤
echo ${TOKEN:-¤}
docker run -e "DB_PASSWORD=a&¤" app
docker run -e 'DB_PASSWORD=a"¤' app
bash -c "TOKEN='¤' make"
bash -c "TOKEN=\"¤\" make"
ssh host "export TOKEN=\"a ¤\"; make"
npm publish --otp ¤
tool --client-secret=¤
tool --password \↵  ¤
curl -H "Authorization: Bearer ¤" example.com
curl -H Authorization: token ¤ https://example.com
curl -H 'X-Api-Key:¤' example.com
curl -fsSLu bob:¤ example.com
curl -u "bob:a ¤" example.com
curl -u ¤: https://example.com
curl -b "id=¤" example.com
curl "https://example.com/?a=1&access_token=¤&b=2"
curl -d '{"password": "¤"}' example.com
curl -d "{\"password\":\"¤\"}" example.com
curl -d {password:¤} example.com
curl https://example.com/bot123456789:AAH¤¤¤/getMe
http POST example.com password:=¤ api-key:¤
git clone https://bob:p@ss¤@example.com/shop
git clone https://bob@example.com:¤@example.com/shop
git clone https://¤¤@example.com/shop
redis-cli -u redis://:¤@cache
redis-cli AUTH ¤
sqlcmd "Server=db;Password=¤;"
sqlplus scott/¤@db
migrate -database root:¤@tcp(db:3306)/shop
mysql '-pa ¤'
sh -c 'curl -u '\''bob:¤'\'' example.com'
mysql -u root \↵  -p¤
docker login -u bob -p ¤
twine upload -u bob -p ¤
ldapsearch -D bob -w ¤
openssl enc -k ¤
openssl rsa -passin pass:¤
ssh-keygen -N ¤
smbclient -U bob%¤
aws configure set aws_secret_access_key ¤
aws ssm put-parameter --name db --value ¤
npm config set //example.com/:_authToken ¤
git config --global github.token ¤
gh secret set DB -b¤
kubectl create secret generic db --from-literal=a=¤ --from-literal=b=¤
vault kv put secret/db a=¤ b=¤
cargo login ¤
htpasswd -b users bob ¤
echo ¤ | docker login --password-stdin
echo 'bob:¤' | chpasswd
echo "  password: ¤" >> config.yml
python -c "os.environ['API_KEY'] = '¤'"
node -e "connect({apiKey: '¤'})"
psql -c "ALTER USER bob WITH PASSWORD '¤'"
echo sk-¤¤ ghp_¤¤ xoxb-¤ eyJ¤.¤.¤
echo -----BEGIN RSA PRIVATE KEY-----↵¤↵-----END RSA PRIVATE KEY-----
cat > .env <<EOF↵A=¤↵EOF
cat > .env <<-'E F'↵A=¤↵E F
cat <<EOF↵ EOF↵A=¤↵EOF
cat <<A <<B↵¤↵A↵¤↵B
base64 -d <<< ¤
""".strip().split("\n")


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_the_secret_is_masked_and_stays_so(place):
    masked = redact(place.replace("¤", SECRET).replace("↵", "\n"))
    assert SECRET not in masked
    assert masked.startswith(place[:4])
    assert redact(masked) == masked


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_the_secret_is_masked_in_a_line_that_run_hands_to_a_shell(place):
    assert SECRET not in redact(shlex.join(["sh", "-c", place.replace("¤", SECRET).replace("↵", "\n")]))


@pytest.mark.parametrize("word", ["DB_PASSWORD=a'¤", "--token=a$¤", "-pa$¤"])
def test_the_secret_is_masked_in_an_argument_that_run_quotes(word):
    assert SECRET not in redact(shlex.join(["mysql", word.replace("¤", SECRET)]))


@pytest.mark.parametrize(
    "command",
    [
        "git log --author=Dana",
        "grep -rn token src",
        'grep -rn "token=" src',
        'grep "password: " -r .',
        "pytest tests/test_auth.py::test_token -x",
        "git show auth-fix:README.md",
        "git checkout -b auth-fix",
        "llm --max-tokens 500",
        "mkdir -p src",
        """echo 'it'"'"'s'""",
    ],
)
def test_an_ordinary_command_is_kept(command):
    assert redact(command) == command


def test_the_pipe_after_a_quoted_secret_survives():
    """Accounting reads the masked command, and a pipe changes what it may book."""
    assert (
        redact(f'curl "example.com?token={SECRET}" | jq ".id"') == 'curl "example.com?token=***" | jq ".id"'
    )


def test_what_follows_a_here_document_is_kept():
    assert redact("cat <<EOF\nbody\nEOF\ngit status") == "cat <<EOF\nEOF\ngit status"


@pytest.mark.parametrize("cap", [MAX_COMMAND_CHARS, 2 * MAX_COMMAND_CHARS])
def test_the_cap_never_exposes_part_of_a_secret(cap):
    for padding in range(cap - 50, cap):
        assert SECRET[:3] not in redact(f"TOKEN={'a' * padding} psql postgres://bob:{SECRET}@db")


@pytest.mark.parametrize(
    "unit", ["eyJé", "curl ", "://", 'key="', "token ", "<<A ", "\\\n", "-H key:", "'\"'\"'"]
)
def test_a_megabyte_made_to_be_slow_is_capped(unit):
    assert len(redact(unit * (10**6 // len(unit)))) <= 3 * MAX_COMMAND_CHARS


@given(st.text(st.characters() | st.sampled_from("\0\ud800\"'= ")))
def test_any_text_becomes_storable(text):
    assert b"\0" not in redact(f"token={text}").encode()
