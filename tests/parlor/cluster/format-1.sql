-- The rows of a world in format 1: ann has beaten bob, and they are two moves into another game.
INSERT INTO parlor.credentials VALUES
    ('token:5e8ed2ee23bdab10e3150a28ae95e21748a9d06b1fcd7ffa5144f3673228bc31', 4453479342770396300),
    ('token:7e27c8f76f8098a6caf2939b6ec5629d484099a51df855599c67d1ab0f537236', 3902805537199453117);
INSERT INTO parlor.events VALUES
    (1, 'XNYE2MMB', '{"opened":{"at":1798195374816354,"game":"ttt","options":{"clock":0},"seats":2,"secret":"9dc75d1a64f661e55ab8a5364a20367bb5389365875db247ee8d33ccd53e6544","occupants":[{"name":"ann","player":4453479342770396300}]}}
'),
    (3, 'XNYE2MMB', '{"sat":[1,{"name":"bob","player":3902805537199453117}]}
{"started":1798195374891054}
'),
    (4, 'XNYE2MMB', '{"move":[0,"1"]}
'),
    (5, 'XNYE2MMB', '{"move":[1,"4"]}
'),
    (6, 'XNYE2MMB', '{"move":[0,"2"]}
'),
    (7, 'XNYE2MMB', '{"move":[1,"5"]}
'),
    (9, 'XNYE2MMB', '{"move":[0,"3"]}
{"ended":1798195375105223}
'),
    (1, '3HTR9J53', '{"opened":{"at":1798195375140981,"game":"ttt","options":{"clock":0},"seats":2,"secret":"ae55f1f726375a4076fcd78984e0f6e704242de372a225199e012f0e2a010c5b","occupants":[{"name":"ann","player":4453479342770396300}]}}
'),
    (3, '3HTR9J53', '{"sat":[1,{"name":"bob","player":3902805537199453117}]}
{"started":1798195375194628}
'),
    (4, '3HTR9J53', '{"move":[0,"5"]}
'),
    (5, '3HTR9J53', '{"move":[1,"1"]}
');
INSERT INTO parlor.journals VALUES
    ('XNYE2MMB', 'table', 'over', 1798195374816354, 1798195375105223, NULL, NULL, 0, 9),
    ('3HTR9J53', 'table', 'playing', 1798195375140981, 1798195375266321, 1800787375194628, NULL, 0, 5);
INSERT INTO parlor.members VALUES
    (4453479342770396300, '3HTR9J53'),
    (3902805537199453117, '3HTR9J53');
INSERT INTO parlor.players VALUES
    (4453479342770396300, 'ann', 'ann', 0, 1798195374652409, 0, 0),
    (3902805537199453117, 'bob', 'bob', 0, 1798195374767643, 0, 0);
INSERT INTO parlor.results VALUES
    (4453479342770396300, 1798195375105223, 'XNYE2MMB', 'ttt', 'won', 'line', 'bob', 0, 1605, 0),
    (3902805537199453117, 1798195375105223, 'XNYE2MMB', 'ttt', 'lost', 'line', 'ann', 0, 1395, 0);
INSERT INTO parlor.tallies VALUES
    (4453479342770396300, 'ttt', 27.63523138347365, 8.065506316323548, 1, 1, 0, 0),
    (3902805537199453117, 'ttt', 22.36476861652635, 8.065506316323548, 1, 0, 0, 1);
