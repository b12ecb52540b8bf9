"""A STAND-IN for your own sign-in: it has no passwords, and the cookie is just a name."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from callwright import Caller

USERS = {"ann": Caller("ann"), "bo": Caller("bo"), "maria": Caller("maria", roles=["manager"])}

router = APIRouter()


@router.post("/sign-in/{name}", status_code=204)
def sign_in(name: str, response: Response) -> None:
    if name not in USERS:
        raise HTTPException(401, "There is no such user.")
    response.set_cookie("user", name, httponly=True, samesite="strict")


def authenticate(request: Request) -> Caller:
    if caller := USERS.get(request.cookies.get("user")):
        return caller
    raise HTTPException(401, "Sign in first.")


SignedIn = Annotated[Caller, Depends(authenticate)]
